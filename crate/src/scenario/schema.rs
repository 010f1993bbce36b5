//! JSON Schemas, generated from the Rust types.

use schemars::generate::SchemaSettings;

use super::format::Scenario;

/// The JSON Schema of the scenario format.
pub fn schema() -> String {
    format!("{:#}\n", SchemaSettings::draft2020_12().into_generator().root_schema_for::<Scenario>().as_value())
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use crate::scenario::report;

    /// The schema of what the playground's simulation reports, from which its TypeScript types are generated.
    fn reports_schema() -> String {
        #[derive(schemars::JsonSchema)]
        #[expect(dead_code, reason = "it only gathers the types")]
        struct Reports {
            info: report::Info,
            state: report::State,
            readouts: report::Readouts,
            pick: report::Pick,
            lane: report::Lane,
            solver: report::Solver,
        }
        let mut generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
        format!("{:#}\n", generator.root_schema_for::<Reports>().as_value())
    }

    #[test]
    fn the_checked_in_schemas_are_up_to_date() {
        for (name, schema) in [("scenario", schema()), ("reports", reports_schema())] {
            let path = format!("{}/../web/scenarios/{name}.schema.json", env!("CARGO_MANIFEST_DIR"));
            if std::env::var_os("SUREFOOT_UPDATE").is_some() {
                std::fs::write(&path, &schema).unwrap();
            }
            let written = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
            assert!(
                written == schema,
                "{name}.schema.json is out of date: see \"Changing the format\" in docs/scenarios.md"
            );
        }
    }
}

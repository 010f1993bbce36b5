//! JSON Schemas, generated from the Rust types.

use schemars::{JsonSchema, generate::SchemaSettings};

use super::{format::Scenario, report};

/// The JSON Schema of the scenario format.
pub fn schema() -> String {
    format!("{:#}\n", SchemaSettings::draft2020_12().into_generator().root_schema_for::<Scenario>().as_value())
}

/// The schema of what the playground's simulation reports, from which its TypeScript types are generated.
#[doc(hidden)]
pub fn reports_schema() -> String {
    #[derive(JsonSchema)]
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

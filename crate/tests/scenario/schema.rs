//! The schemas in `web/scenarios/` are those of the Rust types.

use crate::player::scenarios_folder;

#[test]
fn the_checked_in_schemas_are_up_to_date() {
    let schemas = [("scenario", surefoot::scenario::schema()), ("reports", surefoot::scenario::reports_schema())];
    for (name, schema) in schemas {
        let path = scenarios_folder().join(format!("{name}.schema.json"));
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

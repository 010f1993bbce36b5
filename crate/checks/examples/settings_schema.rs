//! Prints the JSON Schemas from which `scripts/generate.mjs` writes the library's settings types.

fn main() {
    #[cfg(not(target_arch = "wasm32"))]
    println!(
        "{}",
        serde_json::json!({
            "Settings": schemars::schema_for!(surefoot::Settings),
            "CameraSettings": schemars::schema_for!(surefoot::CameraSettings),
        })
    );
}

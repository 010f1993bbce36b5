//! A character's settings, one at a time by their place in the core's table, so that the core needs no serde.

use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use super::RawWorld;
use super::characters::character_id;
use super::exchange::succeeds;
use crate::Settings;
use crate::character::SettingValue;

/// Every setting's name, in the table's order, with commas between.
#[wasm_bindgen(js_name = settingNames)]
pub fn setting_names() -> String {
    Settings::NAMES.join(",")
}

fn name(setting: usize) -> &'static str {
    Settings::NAMES.get(setting).copied().unwrap_or_default()
}

#[wasm_bindgen]
impl RawWorld {
    /// Starts the draft from a character's settings, or from the defaults.
    #[wasm_bindgen(js_name = beginDraft)]
    pub fn begin_draft(&mut self, id: Option<f64>) -> bool {
        succeeds(|| {
            self.draft = match id {
                Some(id) => *self.world.character(character_id(id))?.settings(),
                None => Settings::default(),
            };
            Ok(())
        })
    }

    /// A value of a type that no setting takes goes in as NaN, whose refusal says what is accepted.
    #[wasm_bindgen(js_name = setDraft)]
    pub fn set_draft(&mut self, setting: usize, value: &JsValue) -> bool {
        let word = value.as_string();
        let value = match (&word, value.as_bool()) {
            (Some(word), _) => SettingValue::Word(word),
            (_, Some(flag)) => SettingValue::Flag(flag),
            _ if value.is_null() => SettingValue::Unset,
            _ => SettingValue::Number(value.as_f64().unwrap_or(f64::NAN)),
        };
        succeeds(|| self.draft.set(name(setting), value))
    }

    #[wasm_bindgen(js_name = getDraft)]
    pub fn get_draft(&self, setting: usize) -> JsValue {
        match self.draft.get(name(setting)) {
            Some(SettingValue::Number(number)) => number.into(),
            Some(SettingValue::Flag(flag)) => flag.into(),
            Some(SettingValue::Word(word)) => word.into(),
            Some(SettingValue::Unset) | None => JsValue::NULL,
        }
    }

    #[wasm_bindgen(js_name = configureCharacter)]
    pub fn configure_character(&mut self, id: f64) -> bool {
        succeeds(|| self.world.character_mut(character_id(id))?.configure(self.draft))
    }
}

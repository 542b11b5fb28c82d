//! What the worker's script sees of this crate.

use knights_board::Watcher;
use wasm_bindgen::JsError;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    /// Defined by the worker.
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(done: f64);
}

struct Worker;

impl Watcher for Worker {
    fn progress(&self, done: f64) {
        report_progress(done);
    }
}

/// An [`Answer`](crate::Answer) that JavaScript can read.
#[wasm_bindgen(getter_with_clone)]
pub struct Reply {
    /// The facts, as JSON.
    pub json: String,
    /// The file, or nothing.
    pub file: Vec<u8>,
}

/// Answers a request, or throws the reason that it cannot.
#[wasm_bindgen]
pub fn answer(request: &str) -> Result<Reply, JsError> {
    let answer = crate::answer(request, &Worker).map_err(|it| JsError::new(&it.to_string()))?;
    Ok(Reply { json: answer.json.to_string(), file: answer.file })
}

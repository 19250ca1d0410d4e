//! Makes one call of the Rust client, and prints what it gave. probe.py does the same in Python.

use std::{env, time::Duration};

use returnslip::{json, Client, Error, Value};

fn call(words: &[&str]) -> Result<Value, Error> {
    let seconds = env::var("PROBE_TIMEOUT").map_or(120, |text| text.parse().unwrap());
    let client = Client::new().timeout(Duration::from_secs(seconds));
    Ok(match *words {
        ["run", objective] => json!(client.run(objective)?),
        ["run", objective, glob] => json!(client.allow(glob).run(objective)?),
        ["validate", patch] => json!(client.validate(patch)?),
        ["validate", patch, tests] => json!(client.allow_test_changes_in(tests).validate(patch)?),
        ["begin", brief] => json!(client.begin(&brief.parse().unwrap())?),
        ["check", text, dispatch] => json!(client.check(text, Some(dispatch))?),
        ["submit", request] => json!(client.submit_job(&request.parse().unwrap())?),
        ["wait", id] => json!(client.wait_job(id)?),
        ["list"] => json!(client.list_jobs()?),
        ["cancel", id] => json!(client.cancel_job(id)?),
        ["apply", id] => json!(client.apply_job(id)?),
        _ => panic!("no such call: {words:?}"),
    })
}

fn main() {
    let words: Vec<String> = env::args().skip(1).collect();
    let reply =
        call(&words.iter().map(String::as_str).collect::<Vec<_>>()).unwrap_or_else(|error| {
            let code = match &error {
                Error::Start(_) => "missing",
                Error::TooOld(_) => "too-old",
                Error::Timeout(_) => "timeout",
                Error::Failed { code, .. } => code.as_deref().unwrap_or("failed"),
                _ => "protocol",
            };
            json!({ "code": code, "message": error.to_string() })
        });
    println!("{reply}");
}

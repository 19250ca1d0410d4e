//! Runs the returnslip command, never through a shell.

use std::env;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Client, Error};

const OLDEST_COMMAND: (u32, u32) = (0, 2);
const TIME_TO_CANCEL: Duration = Duration::from_secs(5);
/// Where the script is, seen from returnslip.cmd: in a global install, a project's, and a clone.
const SCRIPTS: [&str; 3] = [
    "node_modules/returnslip/bin/returnslip",
    "../returnslip/bin/returnslip",
    "returnslip",
];

impl Client {
    /// Gives the part of the command's JSON that `pointer` leads to. An empty one is all of it.
    pub(crate) fn call<T: DeserializeOwned>(
        &self,
        args: &[String],
        input: Option<String>,
        pointer: &str,
    ) -> Result<T, Error> {
        let output = self.execute(args, input)?;
        decode(&output, pointer).map_err(|error| match &error {
            Error::Failed {
                code: Some(code), ..
            } if code != "usage" => error,
            _ => self.old_version().map_or(error, Error::TooOld),
        })
    }

    fn old_version(&self) -> Option<String> {
        let output = self
            .clone()
            .timeout(TIME_TO_CANCEL)
            .execute(&["--version".into()], None)
            .ok()?;
        let version = String::from_utf8_lossy(&output.stdout).trim().to_owned();
        let mut numbers = version.split('.').map(|part| part.parse().ok());
        ((numbers.next()??, numbers.next()??) < OLDEST_COMMAND).then_some(version)
    }

    fn execute(&self, args: &[String], input: Option<String>) -> Result<Output, Error> {
        let mut command = launcher(&self.program).map_err(Error::Start)?;
        command.args(args).env("RETURNSLIP_CANCEL_ON_EOF", "1");
        if let Some(cwd) = &self.cwd {
            command.current_dir(cwd);
        }
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().map_err(Error::Start)?;

        // `run` cancels its job when this pipe closes, as it does even if this process is killed.
        let mut lifeline = child.stdin.take();
        if let Some(text) = input {
            let pipe = lifeline.take();
            thread::spawn(move || pipe.map(|mut pipe| pipe.write_all(text.as_bytes())));
        }
        let (stdout, stderr) = (drain(child.stdout.take()), drain(child.stderr.take()));
        if let Some(limit) = self
            .timeout
            .filter(|limit| !exits_within(&mut child, *limit))
        {
            drop(lifeline);
            if args[0] != "run" || !exits_within(&mut child, TIME_TO_CANCEL) {
                // It may have exited just now, which is as good.
                let _ = child.kill().and_then(|()| child.wait());
            }
            return Err(Error::Timeout(limit));
        }
        Ok(Output {
            status: child.wait().map_err(Error::Start)?,
            stdout: stdout.join().unwrap_or_default(),
            stderr: stderr.join().unwrap_or_default(),
        })
    }
}

/// Windows would hand a `.cmd` file to its shell, so Node is given the script behind it.
fn launcher(program: &Path) -> io::Result<Command> {
    let Some(batch_file) = batch_file_for(program) else {
        return Ok(Command::new(program));
    };
    let script = SCRIPTS
        .iter()
        .map(|name| batch_file.with_file_name(name))
        .find(|script| script.is_file())
        .ok_or(io::ErrorKind::NotFound)?;
    let mut node = Command::new("node");
    node.arg(env::current_dir()?.join(script));
    Ok(node)
}

/// On Windows the command is returnslip.cmd, and `Command` looks on PATH only for an `.exe`.
fn batch_file_for(program: &Path) -> Option<PathBuf> {
    match program.extension() {
        Some(ending) if ending.eq_ignore_ascii_case("cmd") && program.is_file() => {
            Some(program.to_owned())
        }
        _ if cfg!(windows) => env::split_paths(&env::var_os("PATH")?)
            .map(|folder| folder.join(program).with_extension("cmd"))
            .find(|file| file.is_file()),
        _ => None,
    }
}

fn drain(pipe: Option<impl Read + Send + 'static>) -> JoinHandle<Vec<u8>> {
    thread::spawn(move || {
        let mut bytes = Vec::new();
        // Output that was cut short fails to parse.
        let _ = pipe.map(|mut pipe| pipe.read_to_end(&mut bytes));
        bytes
    })
}

fn exits_within(child: &mut Child, limit: Duration) -> bool {
    let started = Instant::now();
    while matches!(child.try_wait(), Ok(None)) {
        if started.elapsed() >= limit {
            return false;
        }
        thread::sleep(Duration::from_millis(20));
    }
    true
}

fn decode<T: DeserializeOwned>(output: &Output, pointer: &str) -> Result<T, Error> {
    if !output.status.success() && output.stdout.is_empty() {
        let errors = String::from_utf8_lossy(&output.stderr);
        let message = match errors.trim().trim_start_matches("returnslip: ") {
            "" => format!("returnslip ended with {}", output.status),
            cause => cause.to_owned(),
        };
        return Err(Error::Failed {
            code: None,
            message,
        });
    }
    let misfit = |cause: serde_json::Error| Error::Protocol(cause.to_string());
    let reply: Value = serde_json::from_slice(&output.stdout).map_err(misfit)?;
    if let Some(message) = reply["error"].as_str() {
        let code = reply["code"].as_str().map(str::to_owned);
        return Err(Error::Failed {
            code,
            message: message.to_owned(),
        });
    }
    if reply["schema_version"] != 1 {
        return Err(Error::Protocol(format!(
            "schema_version is {}",
            reply["schema_version"]
        )));
    }
    T::deserialize(reply.pointer(pointer).unwrap_or(&Value::Null)).map_err(misfit)
}

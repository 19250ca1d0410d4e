#![doc = include_str!("../README.md")]

mod command;
mod error;
mod types;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, thread};

pub use error::Error;
pub use serde_json::{json, Value};
pub use types::*;

/// Calls the returnslip command. The methods that take `self` set an option for later calls.
#[derive(Clone, Debug)]
pub struct Client {
    program: PathBuf,
    cwd: Option<PathBuf>,
    timeout: Option<Duration>,
    base: Option<String>,
    fence: Vec<String>,
    run_flags: Vec<String>,
    validate_flags: Vec<String>,
}

impl Default for Client {
    fn default() -> Self {
        Self::new()
    }
}

impl Client {
    /// Uses the command that `RETURNSLIP_BIN` names, or else the one on PATH.
    pub fn new() -> Self {
        let named = env::var_os("RETURNSLIP_BIN").filter(|name| !name.is_empty());
        Self {
            program: named.map_or_else(|| "returnslip".into(), PathBuf::from),
            cwd: None,
            timeout: None,
            base: None,
            fence: Vec::new(),
            run_flags: Vec::new(),
            validate_flags: Vec::new(),
        }
    }

    /// Any folder of the repository. By default, the current one.
    pub fn cwd(mut self, folder: impl Into<PathBuf>) -> Self {
        self.cwd = Some(folder.into());
        self
    }

    /// For each call. When it passes, `run` cancels its job.
    pub fn timeout(mut self, limit: Duration) -> Self {
        self.timeout = Some(limit);
        self
    }

    /// The commit that `run` and `validate` start from, as does `check` with no dispatch.
    pub fn base(mut self, revision: &str) -> Self {
        self.base = Some(format!("--base={revision}"));
        self
    }

    /// Adds a glob to those that a job or a patch may change.
    pub fn allow(mut self, glob: &str) -> Self {
        self.fence.push(format!("--allow={glob}"));
        self
    }

    /// Adds a glob to those that a job or a patch may not change.
    pub fn forbid(mut self, glob: &str) -> Self {
        self.fence.push(format!("--forbid={glob}"));
        self
    }

    /// A profile from the config, for `run`.
    pub fn profile(mut self, name: &str) -> Self {
        self.run_flags.push(format!("--profile={name}"));
        self
    }

    /// Has a second agent review the change that `run` makes.
    pub fn review(mut self) -> Self {
        self.run_flags.push("--review".into());
        self
    }

    /// Lets the patch of `validate` delete or skip tests.
    pub fn allow_test_changes(mut self) -> Self {
        self.validate_flags.push("--allow-test-changes".into());
        self
    }

    /// Adds a glob to the tests that the patch of `validate` may change.
    pub fn allow_test_changes_in(mut self, glob: &str) -> Self {
        self.validate_flags
            .push(format!("--allow-test-changes-in={glob}"));
        self
    }

    /// Has an agent do a job, and waits for it.
    pub fn run(&self, objective: impl AsRef<str>) -> Result<RunResult, Error> {
        self.result("run", &self.run_flags, objective.as_ref())
    }

    /// Grades a patch file, and runs the checks on it. A relative path starts at `cwd`.
    pub fn validate(&self, patch: impl AsRef<Path>) -> Result<RunResult, Error> {
        self.result(
            "validate",
            &self.validate_flags,
            &patch.as_ref().to_string_lossy(),
        )
    }

    /// Records a dispatch before an agent starts, and gives its id. `json!({})` is no brief.
    pub fn begin(&self, brief: &Value) -> Result<String, Error> {
        let input = json!({ "brief": brief }).to_string();
        self.call(
            &words(&["begin", "--json", "--brief=-"]),
            Some(input),
            "/id",
        )
    }

    /// Grades an agent's final message against the disk.
    pub fn check(&self, text: &str, dispatch: Option<&str>) -> Result<Grade, Error> {
        let mut args = words(&["check", "--json"]);
        args.extend(
            dispatch
                .map(|id| format!("--dispatch={id}"))
                .or(self.base.clone()),
        );
        self.call(&args, Some(text.to_owned()), "")
    }

    /// Starts a job that outlives this process, as in `json!({"objective": "…"})`.
    pub fn submit_job(&self, request: &Value) -> Result<Job, Error> {
        self.call(
            &words(&["jobs", "submit", "--request=-"]),
            Some(request.to_string()),
            "",
        )
    }

    /// Gives a job in full, as it stands.
    pub fn get_job(&self, id: &str) -> Result<Job, Error> {
        self.call(
            &words(&["jobs", "get", "--detail=full", "--", id]),
            None,
            "",
        )
    }

    /// Gives a job once it has ended. After a timeout, the job goes on.
    pub fn wait_job(&self, id: &str) -> Result<Job, Error> {
        let started = Instant::now();
        loop {
            let job = self.get_job(id)?;
            if job.state != JobState::Running {
                return Ok(job);
            }
            if let Some(limit) = self.timeout.filter(|limit| started.elapsed() > *limit) {
                return Err(Error::Timeout(limit));
            }
            thread::sleep(Duration::from_millis(500));
        }
    }

    /// Gives the repository's jobs, oldest first.
    pub fn list_jobs(&self) -> Result<Vec<Job>, Error> {
        self.call(&words(&["jobs", "list"]), None, "/jobs")
    }

    /// Gives the job once its agent has exited.
    pub fn cancel_job(&self, id: &str) -> Result<Job, Error> {
        self.call(&words(&["jobs", "cancel", "--", id]), None, "")
    }

    /// Applies a passed job's patch once all its files are ready, and gives their paths.
    pub fn apply_job(&self, id: &str) -> Result<Vec<String>, Error> {
        self.call(&words(&["jobs", "apply", "--", id]), None, "/files")
    }

    fn result(
        &self,
        command: &str,
        own_flags: &[String],
        operand: &str,
    ) -> Result<RunResult, Error> {
        let mut args = words(&[command, "--json"]);
        args.extend(
            self.base
                .iter()
                .chain(&self.fence)
                .chain(own_flags)
                .cloned(),
        );
        args.extend(words(&["--", operand]));
        self.call(&args, None, "")
    }
}

fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

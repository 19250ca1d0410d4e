//! What the command prints. The project's `schemas/` folder defines each of these.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

macro_rules! words {
    ($($(#[$doc:meta])* $name:ident { $($word:ident),+ })+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $name { $($word),+ }
    )+};
}

words! {
    /// `Changed` means a patch that passed the checks in a fresh checkout.
    Status { Changed, Unchanged, Blocked }
    Validation { Passed, Failed, NotRun }
    /// Whether a report can be relied on.
    Verdict { Usable, Unusable }
    /// What a report says of the work.
    Outcome { Complete, Partial, Stopped, Truncated, None }
    /// returnslip's own run of the checks.
    Gate { Pass, Fail, Unchecked }
    Next { Accept, Review, Resume, Redispatch, Escalate }
    /// The kind of action that clears a finding.
    Remedy { Report, Finish, Code, Tests, Artifact, Git, Revert, Restore, Configure, Inspect, None }
    Severity { Error, Warning, Note }
    ClaimState { Confirmed, Contradicted, Unchecked }
    JobState { Running, Completed, Failed, Cancelled }
}

/// How a job or a validation ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunResult {
    pub schema_version: u32,
    pub status: Status,
    /// The agent's own account, which is no evidence.
    pub summary: String,
    pub sources: Vec<String>,
    pub blockers: Vec<String>,
    pub validation: Validation,
    pub checks: Vec<Check>,
    pub artifacts: Artifacts,
}

impl RunResult {
    /// What `apply_job` takes. Only a result of `run` has one.
    pub fn job_id(&self) -> &str {
        let name = self.artifacts.directory.file_name();
        name.and_then(|name| name.to_str()).unwrap_or_default()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Check {
    pub check: String,
    pub passed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Artifacts {
    pub directory: PathBuf,
    pub report: PathBuf,
    pub patch: PathBuf,
    pub diagnostics: PathBuf,
}

/// The grade of an agent's report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Grade {
    pub schema_version: u32,
    pub status: Verdict,
    pub outcome: Outcome,
    pub gate: Gate,
    pub next: Next,
    pub findings: Vec<Finding>,
    pub claims: Vec<Claim>,
    pub changes: Option<Vec<Value>>,
    pub checks: Vec<Value>,
    pub report: Option<Value>,
    pub baseline: Value,
    pub dispatch: Option<String>,
    pub agent_id: Option<String>,
    pub usage: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    pub code: String,
    pub severity: Severity,
    pub next: Next,
    /// Absent in a grade that an earlier release stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<Remedy>,
    pub field: String,
    pub claimed: Option<String>,
    pub found: String,
    pub fix: Option<String>,
    pub undo: Option<String>,
    pub message: String,
    pub paths: Option<Vec<String>>,
    pub log: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Claim {
    pub field: String,
    pub state: ClaimState,
    pub claimed: String,
    pub found: String,
}

/// A job as it stands. `evidence`, and the fields after it, are set once it has ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Job {
    pub schema_version: u32,
    pub job_id: String,
    pub client_job_id: Option<String>,
    pub state: JobState,
    pub event_cursor: u64,
    pub queued: Option<bool>,
    pub objective: Option<String>,
    pub created_at: Option<String>,
    pub canonical_events: Option<Vec<Value>>,
    pub request: Option<Value>,
    pub evidence: Option<Value>,
    pub ended_at: Option<String>,
    pub artifacts: Option<Artifacts>,
    pub result: Option<RunResult>,
    pub report: Option<String>,
    pub grade: Option<Grade>,
}

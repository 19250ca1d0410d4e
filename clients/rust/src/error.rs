use std::{fmt, io, time::Duration};

/// Why there is no result. A blocked job and an unusable report are results.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The command could not be started, as when it is not installed.
    Start(io::Error),
    /// The command's version, which is older than this crate needs.
    TooOld(String),
    Timeout(Duration),
    /// The output is not what the contract says.
    Protocol(String),
    /// The command refused or failed. `begin` gives no `code`.
    Failed {
        code: Option<String>,
        message: String,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start(cause) => write!(
                f,
                "cannot start returnslip: {cause}. Put it on PATH, or set RETURNSLIP_BIN"
            ),
            Self::TooOld(version) => {
                write!(f, "returnslip {version} is too old. Install 0.2 or later")
            }
            Self::Timeout(limit) => write!(f, "returnslip timed out after {limit:?}"),
            Self::Protocol(misfit) => {
                write!(f, "returnslip's output is not the contract's: {misfit}")
            }
            Self::Failed { message, .. } => f.write_str(message),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Start(cause) => Some(cause),
            _ => None,
        }
    }
}

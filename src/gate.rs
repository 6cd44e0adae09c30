//! A report and the user's gates to a verdict.

use crate::escape::shorten;
use crate::exit::Exit;
use crate::report::{Denial, Report, Table, by_tool, same_name, table_text, tool_name};
use crate::warning::{self, Code, Warning};

const USE_STREAM_JSON: &str = "use --output-format stream-json --verbose";

#[derive(Default)]
pub struct Gates {
    pub require_no_denials: bool,
    pub allow_denied: Vec<String>,
    pub forbid: Vec<String>,
    pub require_subagent: Vec<String>,
    pub require_mode: Vec<String>,
    pub fail_on: Vec<Code>,
}

pub struct Failure {
    /// The gate's flag, without its dashes.
    pub gate: &'static str,
    pub message: String,
    /// The warnings that this message already states.
    pub states: Vec<Code>,
}

pub struct Verdict {
    pub exit: Exit,
    pub warnings: Vec<Warning>,
    pub failures: Vec<Failure>,
}

impl Gates {
    pub fn judge(&self, report: &Report) -> Verdict {
        let denied = by_tool(report.denials.seen.iter().filter(|denial| !self.exempts(denial)));
        let warnings = warning::find(report, &denied);
        let misuse = self.forbidden_tool(report);
        let mut exit = if misuse.is_some() { Exit::Trouble } else { report.outcome.status.into() };

        let mut failures = Vec::from_iter(self.denials(report, &warnings));
        let others = [
            ("forbid", misuse),
            ("forbid", self.forbidden_subagents(report)),
            ("require-subagent", self.missing_subagents(report)),
            ("require-mode", self.wrong_mode(report)),
        ];
        for (gate, message) in others {
            failures.extend(message.map(|message| Failure { gate, message, states: Vec::new() }));
        }
        for Warning { code, message } in warnings.iter().filter(|warning| self.fail_on.contains(&warning.code)) {
            let message = match failures.iter().find(|failure| failure.states.contains(code)) {
                Some(earlier) => format!("{}: as for --{}", code.name(), earlier.gate),
                None => format!("{}: {message}", code.name()),
            };
            failures.push(Failure { gate: "fail-on", message, states: vec![*code] });
        }
        if !failures.is_empty() {
            exit = exit.max(Exit::GateFailed);
        }
        Verdict { exit, warnings, failures }
    }

    fn exempts(&self, denial: &Denial) -> bool {
        let allowed = |tool: &String| same_name(&tool_name(tool.clone()), denial.tool_name());
        // Denying a forbidden subagent is prevention working.
        self.allow_denied.iter().any(allowed)
            || denial.subagent_type.as_ref().is_some_and(|name| contains(&self.forbid, name))
    }

    fn denials(&self, report: &Report, warnings: &[Warning]) -> Option<Failure> {
        let denied = warnings.iter().find(|warning| warning.code == Code::Denied);
        let causes = [denied.map(|warning| warning.message.clone()), report.denials.gap.map(warning::unknown_denials)];
        let message = Vec::from_iter(causes.into_iter().flatten()).join("; also, ");
        (self.require_no_denials && !message.is_empty()).then(|| Failure {
            gate: "require-no-denials",
            message,
            states: vec![Code::Denied, Code::EvidenceMissing],
        })
    }

    /// `--forbid Bash` would forbid nothing, and pass.
    fn forbidden_tool(&self, report: &Report) -> Option<String> {
        let is_tool = |name: &&String| report.tools_only.contains(&tool_name(name.to_string()).to_lowercase());
        let tool = self.forbid.iter().filter(|name| !ran(report, name)).find(is_tool)?;
        Some(format!("{tool} is a tool, not a subagent type; to block a tool, use claude's --disallowedTools"))
    }

    fn forbidden_subagents(&self, report: &Report) -> Option<String> {
        self.forbid.first()?;
        let Some(subagents) = &report.subagents else {
            return Some(unknown_subagents());
        };
        let mut forbidden: Table = subagents.clone();
        forbidden.retain(|name, _| contains(&self.forbid, name));
        let (first, _) = forbidden.first_key_value()?;
        Some(format!(
            "forbidden subagents ran ({}); claude's deny rule Agent({first}) prevents that",
            shorten(&table_text(&forbidden))
        ))
    }

    fn missing_subagents(&self, report: &Report) -> Option<String> {
        let required = self.require_subagent.iter().map(String::as_str);
        let missing: Vec<_> = required.filter(|name| !ran(report, name)).collect();
        missing.first()?;
        Some(match report.subagents {
            Some(_) => format!("no subagent of type {} ran", missing.join(" or ")),
            None => unknown_subagents(),
        })
    }

    fn wrong_mode(&self, report: &Report) -> Option<String> {
        self.require_mode.first()?;
        if report.modes.is_empty() {
            return Some(format!("the input does not show the permission mode; {USE_STREAM_JSON}"));
        }
        let wrong = report.modes.iter().find(|mode| !contains(&self.require_mode, mode))?;
        Some(format!(
            "the permission mode was {}, not {}; set it with claude's --permission-mode",
            shorten(wrong),
            self.require_mode.join(" or ")
        ))
    }
}

fn contains(names: &[String], wanted: &str) -> bool {
    names.iter().any(|name| same_name(name, wanted))
}

fn ran(report: &Report, subagent_type: &str) -> bool {
    report.subagents.iter().flat_map(Table::keys).any(|name| same_name(name, subagent_type))
}

fn unknown_subagents() -> String {
    format!("the input does not show which subagents ran; {USE_STREAM_JSON}")
}

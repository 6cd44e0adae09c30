//! Events to a [`Report`]. No I/O happens here.

mod background;
mod calls;
mod denials;
mod failure;
mod session;
mod startup;
mod subagents;
mod turns;

use crate::report::Report;
use crate::stream::Observer;
use crate::stream::event::{Body, Event};
use denials::DenialLedger;
use session::Session;
use startup::Startup;
use subagents::Subagents;

#[derive(Default)]
pub struct Run {
    results: u64,
    turns: Option<u64>,
    startup: Startup,
    denials: DenialLedger,
    subagents: Subagents,
    session: Session,
}

impl Observer for Run {
    fn observe(&mut self, event: Event) {
        let Event { session_id, mut body, .. } = event;
        if let Some(id) = session_id {
            if self.session.id().is_some_and(|current| current != id) {
                self.session = Session::default();
                self.subagents.start_session();
            }
            self.session.set_id(id);
        }
        match &mut body {
            Body::TaskStarted(task) => self.subagents.identify(task),
            Body::Result(result) => {
                self.results += 1;
                if let Some(turns) = result.turns {
                    self.turns = Some(turns.saturating_add(self.turns.unwrap_or(0)));
                }
            }
            _ => {}
        }
        self.startup.observe(&body);
        self.denials.observe(&body, self.session.has_result());
        self.subagents.observe(&body);
        self.session.observe(body);
    }

    fn needs_every_event(&self) -> bool {
        self.subagents.has_open_call()
    }

    fn session_id(&self) -> Option<&str> {
        self.session.id()
    }
}

impl Run {
    pub fn running_subagents(&self) -> usize {
        self.subagents.running()
    }

    pub fn denials_so_far(&self) -> usize {
        self.denials.count()
    }

    pub fn finish(self) -> Report {
        Report {
            results: self.results,
            turns: self.turns,
            denials: self.denials.finish(),
            subagents: self.subagents.ran(),
            subagent_tokens: self.subagents.tokens(),
            failed_subagents: self.subagents.failed(),
            refusals: self.subagents.refusals(),
            tools_only: self.startup.tools_only(),
            modes: self.startup.modes,
            startup_problems: self.startup.problems,
            outcome: self.session.finish(),
        }
    }
}

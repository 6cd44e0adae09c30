//! Signs that the input does not hold all of a session's conversation.

use super::turns::Turns;
use crate::claude::event::Body;

#[derive(Default)]
pub struct Evidence {
    /// An `init` or an assistant event came. A bare result says little of what happened.
    pub saw_conversation: bool,
    /// The model spoke before any turn began.
    pub head_is_cut: bool,
    /// The number of the first damaged line that may have held evidence.
    pub damaged_line: Option<u64>,
    /// A damaged line shows the start of a task, whose end can then not be followed.
    pub may_hide_task: bool,
}

impl Evidence {
    pub fn observe(&mut self, body: &Body, turns: &Turns) {
        match body {
            Body::Init(_) => self.saw_conversation = true,
            Body::Assistant(_) => {
                self.saw_conversation = true;
                if turns.begun == 0 {
                    self.head_is_cut = true;
                }
            }
            Body::Damaged {
                is_gap: true,
                line,
                starts_task,
                ..
            } => {
                self.may_hide_task |= starts_task;
                self.damaged_line.get_or_insert(*line);
            }
            _ => {}
        }
    }
}

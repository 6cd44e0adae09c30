//! One copy of each list of tools or subagent types. Every turn of every session repeats them.

use foldhash::HashSet;

use crate::claude::setup::NameList;

#[derive(Default)]
pub struct NameLists(HashSet<NameList>);

impl NameLists {
    pub fn share(&mut self, lines: &str) -> NameList {
        if let Some(known) = self.0.get(lines) {
            return known.clone();
        }
        let list = NameList::from_lines(lines);
        self.0.insert(list.clone());
        list
    }
}

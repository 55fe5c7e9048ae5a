//! A menu in Discord's five rows of controls. A button is one tap and a drop-down two, so short lists are buttons.

use super::controls::{Action, Control, Labels};
use super::markdown::{clip, escape};
use crate::rules::{Item, List, Then};
use serde_json::Value;
use serenity::all::{
    ButtonStyle, CreateActionRow, CreateButton, CreateSelectMenu, CreateSelectMenuKind,
    CreateSelectMenuOption,
};

/// Beside the foot, which is the last row.
const ROWS: usize = 4;
const BUTTONS_IN_A_ROW: usize = 5;
const OPTIONS_IN_A_ROW: usize = 25;
/// More buttons than this are harder to search than a drop-down.
const SHORT: usize = 15;

pub struct Screen {
    /// Markup that says what the buttons do, since they have room only for a label.
    pub key: String,
    pub rows: Vec<CreateActionRow>,
}

/// An item, and its number in the whole menu.
type Numbered<'a> = (u16, &'a Item<Value>);

struct Group<'a> {
    title: &'a str,
    items: Vec<Numbered<'a>>,
    as_buttons: bool,
}

impl Group<'_> {
    fn rows(&self) -> std::slice::Chunks<'_, Numbered<'_>> {
        self.items.chunks(if self.as_buttons { BUTTONS_IN_A_ROW } else { OPTIONS_IN_A_ROW })
    }
}

/// `foot` is on every page. Each control is `control` with an action of its own.
pub fn lay_out(
    lists: &[List<Value>],
    mut foot: Vec<CreateButton>,
    page: usize,
    control: &Control,
    labels: &Labels,
) -> Screen {
    let (mut numbers, mut groups) = (0.., Vec::new());
    for List { title, items } in lists {
        let items: Vec<_> = items.iter().zip(&mut numbers).map(|(item, n)| (n, item)).collect();
        groups.push(Group { title, as_buttons: items.len() <= SHORT, items });
    }
    // A lone switch sits beside Back, and so is on every page too.
    let is_switch = |group: &mut Group| {
        matches!(group.items[..], [(_, Item { then: Then::Switch { .. }, .. })])
    };
    let switch = groups.pop_if(is_switch).map(|group| group.items[0]);
    while groups.iter().map(|group| group.rows().len()).sum::<usize>() > ROWS {
        let wide = groups.iter_mut().filter(|it| it.as_buttons && it.rows().len() > 1);
        let Some(widest) = wide.max_by_key(|group| group.items.len()) else { break };
        widest.as_buttons = false;
    }
    let all: Vec<_> = groups.iter().flat_map(|it| it.rows().map(move |row| (it, row))).collect();
    let last = all.len().saturating_sub(1) / ROWS;
    let page = page.min(last);

    let controls = Controls { control, labels };
    let (mut rows, mut keyed) = (Vec::new(), Vec::new());
    for &(group, row) in all.iter().skip(page * ROWS).take(ROWS) {
        keyed.extend(row.iter().filter(|_| group.as_buttons));
        rows.push(match group.as_buttons {
            true => CreateActionRow::Buttons(row.iter().map(|it| controls.button(*it)).collect()),
            false => controls.drop_down(group, row),
        });
    }
    keyed.extend(switch);
    foot.extend(switch.map(|switch| controls.button(switch)));
    let next = (page < last).then(|| (page + 1, &labels.next));
    // With room for one only, the pages go round.
    let previous = match foot.len() + 2 <= BUTTONS_IN_A_ROW {
        true => page.checked_sub(1),
        false => (page == last && page > 0).then_some(0),
    };
    let turns = previous.map(|page| (page, &labels.previous)).into_iter().chain(next);
    foot.extend(turns.map(|(page, label)| controls.of(Action::Page(page)).button(label)));
    rows.push(CreateActionRow::Buttons(foot));
    Screen { key: key(&keyed), rows }
}

/// Buttons that do the same share a line.
fn key(buttons: &[Numbered<'_>]) -> String {
    let mut lines: Vec<(Vec<String>, &str)> = Vec::new();
    for (_, Item { label, detail, .. }) in buttons.iter().filter(|(_, it)| !it.detail.is_empty()) {
        match lines.iter_mut().find(|(_, same)| same == detail) {
            Some((labels, _)) => labels.push(escape(label)),
            None => lines.push((vec![escape(label)], detail)),
        }
    }
    let line = |(labels, detail): &(Vec<String>, &str)| {
        format!("- **{}**: {}\n", labels.join(", "), escape(detail))
    };
    lines.iter().map(line).collect()
}

struct Controls<'a> {
    control: &'a Control,
    labels: &'a Labels,
}

impl Controls<'_> {
    fn of(&self, act: Action) -> Control {
        Control { act, ..self.control.clone() }
    }

    fn label(&self, Item { label, then, .. }: &Item<Value>) -> String {
        match then {
            Then::Switch { on: true, .. } => format!("{label}: {}", self.labels.on),
            Then::Switch { on: false, .. } => format!("{label}: {}", self.labels.off),
            _ => label.clone(),
        }
    }

    fn button(&self, (number, item): Numbered<'_>) -> CreateButton {
        let button = self.of(Action::Item(number)).button(&self.label(item));
        match item.then {
            Then::Switch { on: true, .. } => button.style(ButtonStyle::Primary),
            _ => button,
        }
    }

    fn drop_down(&self, group: &Group<'_>, row: &[Numbered<'_>]) -> CreateActionRow {
        let option = |(number, item): &Numbered<'_>| {
            let option =
                CreateSelectMenuOption::new(clip(&self.label(item), 100), number.to_string());
            match item.detail.is_empty() {
                true => option,
                false => option.description(clip(&item.detail, 100)),
            }
        };
        let ((number, first), (_, last)) = (row[0], row[row.len() - 1]);
        let title = match group.items.len() > row.len() {
            true => format!("{}: {} – {}", group.title, first.label, last.label),
            false => group.title.to_owned(),
        };
        let options = CreateSelectMenuKind::String { options: row.iter().map(option).collect() };
        let menu = CreateSelectMenu::new(self.of(Action::List(number)).id(), options);
        CreateActionRow::SelectMenu(menu.placeholder(clip(&title, 150)))
    }
}

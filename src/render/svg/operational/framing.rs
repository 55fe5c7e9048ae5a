//! Which parts of the theatre are shown.

use super::crop::{Area, Cell, Span};
use std::cmp::Reverse;

/// With more columns than this, names cannot be read on a phone.
const MOST_COLUMNS: i32 = 10;
const LEAST_COLUMNS: i32 = 8;
const MOST_ROWS: i32 = 14;
const MOST_PANELS: usize = 4;
/// No more rows in all the panels together.
const ALL_ROWS: i32 = 32;
/// The room wanted around the armies.
const MARGIN: i32 = 2;

/// Panels that close in on the `action`, west first. `sights` are shown if they are near.
/// Armies scattered beyond what a few panels hold are left for the caller to list.
pub fn closing_in(map: Area, action: &[Cell], sights: &[Cell]) -> Vec<Area> {
    if map.columns.count() <= LEAST_COLUMNS && map.rows.count() <= MOST_ROWS {
        return vec![map];
    }
    let mut left = action.to_vec();
    if left.is_empty() {
        left.push(map.nearest(sights.first().copied().unwrap_or(Cell { column: 1, row: 1 })));
    }
    let (mut panels, mut rows) = (Vec::<Area>::new(), 0);
    while let Some(group) = busiest(map, &left).filter(|_| panels.len() < MOST_PANELS) {
        let alone = panels.is_empty() && left.iter().all(|&at| group.holds(at));
        let panel = frame(map, group, &left, sights, alone);
        rows += panel.rows.count();
        if rows > ALL_ROWS {
            break;
        }
        left.retain(|&at| !panel.holds(at));
        panels.push(panel);
    }
    panels.sort_by_key(|panel| (panel.columns.0, panel.rows.0));
    panels
}

/// One panel, as large as it must be to hold all the `marked` hexes.
pub fn around(map: Area, marked: &[Cell]) -> Area {
    let Some(Area { columns, rows }) = Area::around(marked) else { return map };
    let span = |limits: Span, span: Span, least: i32| {
        window(limits, (span.count() + 2).max(least), span.within(limits), &[], &[])
    };
    Area { columns: span(map.columns, columns, LEAST_COLUMNS), rows: span(map.rows, rows, 6) }
}

fn fits(Area { columns, rows }: Area) -> bool {
    columns.count() <= MOST_COLUMNS && rows.count() <= MOST_ROWS
}

/// The group with most of the `action`. The closest hexes are joined first, so that a cut between
/// panels falls in empty country.
fn busiest(map: Area, action: &[Cell]) -> Option<Area> {
    let roomy = |area: Area| fits(area.grown(1).within(map));
    let mut pairs = Vec::new();
    for (a, &from) in action.iter().enumerate() {
        let earlier = action[..a].iter().enumerate();
        let near = earlier.filter(|(_, to)| fits(Area::of(from).with(Area::of(**to))));
        pairs.extend(near.map(|(b, to)| (from.centre().distance(to.centre()) as u32, a, b)));
    }
    pairs.sort_unstable();
    let mut areas: Vec<_> = action.iter().copied().map(Area::of).collect();
    let mut leaders: Vec<_> = (0..action.len()).collect();
    // To do without a margin is better than to need another panel.
    for may_join in [&roomy as &dyn Fn(Area) -> bool, &fits] {
        for &(_, a, b) in &pairs {
            let (a, b) = (leaders[a], leaders[b]);
            if a != b && may_join(areas[a].with(areas[b])) {
                areas[a] = areas[a].with(areas[b]);
                leaders.iter_mut().filter(|leader| **leader == b).for_each(|leader| *leader = a);
            }
        }
    }
    let groups = (0..action.len()).filter(|&it| leaders[it] == it).map(|it| areas[it]);
    groups.min_by_key(|group| Reverse(action.iter().filter(|&&at| group.holds(at)).count()))
}

/// A panel that is `alone` is cut to its group. Several are all of one width, and as low as may be.
fn frame(map: Area, group: Area, action: &[Cell], sights: &[Cell], alone: bool) -> Area {
    let (across, down) = match alone {
        true => (group.columns.count() + 2 * MARGIN - 1, (group.rows.count() + 3).max(8)),
        false => (MOST_COLUMNS, group.rows.count() + 2),
    };
    let (across, down) = (across.clamp(LEAST_COLUMNS, MOST_COLUMNS), down + down % 2);
    let lines = |cells: &[Cell], band: Area, line: fn(&Cell) -> i32| -> Vec<i32> {
        cells.iter().filter(|&&at| band.holds(at)).map(line).collect()
    };
    let band = Area { rows: group.rows.grown(1), ..map };
    let [armies, near] = [action, sights].map(|cells| lines(cells, band, |at| at.column));
    let columns = window(map.columns, across, group.columns, &armies, &near);
    let band = Area { columns, ..map };
    let [armies, near] = [action, sights].map(|cells| lines(cells, band, |at| at.row));
    Area { columns, rows: window(map.rows, down.min(MOST_ROWS), group.rows, &armies, &near) }
}

/// The `length` lines within `limits` that best show `group`, then other `armies`, then `sights`.
/// Every second start is preferred, so that the choice seldom changes.
fn window(limits: Span, length: i32, group: Span, armies: &[i32], sights: &[i32]) -> Span {
    let last = (limits.1 - length + 1).max(limits.0);
    let merit = |window: &Span| {
        let before = if window.0 == limits.0 { MARGIN } else { group.0 - window.0 };
        let after = if window.1 == limits.1 { MARGIN } else { window.1 - group.1 };
        let room = before.min(after);
        let snapped = (window.0 - limits.0) % 2 == 0 || window.0 == last;
        let seen = |lines: &[i32]| lines.iter().filter(|&&line| window.holds(line)).count();
        let off_centre = (window.0 + window.1 - group.0 - group.1).abs();
        (room.min(1), seen(armies), snapped, room.min(MARGIN), seen(sights), -off_centre)
    };
    let windows = (limits.0..=last).map(|start| Span(start, start + length - 1).within(limits));
    windows.filter(|window| window.with(group) == *window).max_by_key(merit).unwrap_or(group)
}

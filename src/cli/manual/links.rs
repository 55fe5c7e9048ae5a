//! Links and pictures.

use super::{Item, Page, assert_none, files_in, pages, top};

/// As GitHub makes them from the headings.
fn anchors(page: &Page) -> Vec<String> {
    let anchor = |heading: String| {
        let kept = |sign: &char| sign.is_alphanumeric() || "-_".contains(*sign);
        heading.to_lowercase().replace(' ', "-").chars().filter(kept).collect()
    };
    let heading = |item| if let Item::Heading(text) = item { Some(text) } else { None };
    page.items().into_iter().filter_map(heading).map(anchor).collect()
}

#[test]
fn every_link_leads_somewhere_and_every_page_and_picture_is_led_to() {
    let (pages, mut faults, mut reached) = (pages(), Vec::new(), Vec::new());
    for page in &pages {
        for item in page.items() {
            let (Item::Link(target) | Item::Picture(target)) = item else { continue };
            if target.starts_with("https://") {
                continue;
            }
            let (file, anchor) = target.split_once('#').unwrap_or((&target, ""));
            let path = if file.is_empty() { page.path.clone() } else { page.beside(file) };
            match top().join(&path).canonicalize() {
                Ok(whole)
                    if anchor.is_empty() || anchors(&Page::at(path)).contains(&anchor.into()) =>
                {
                    reached.extend((!file.is_empty()).then_some(whole));
                }
                _ => faults.push(format!("{}: {target} leads nowhere", page.path.display())),
            }
        }
    }
    let all = pages.into_iter().map(|page| page.path).chain(files_in("docs/images"));
    for path in all.filter(|path| path.starts_with("docs")) {
        if !reached.contains(&top().join(&path).canonicalize().unwrap()) {
            faults.push(format!("nothing leads to {}", path.display()));
        }
    }
    assert_none(&faults);
}

//! What the rasteriser cannot draw. It is refused here, so that nothing goes missing from a picture.

use anyhow::ensure;
use resvg::tiny_skia::PathSegment;
use resvg::usvg::{BlendMode, ClipPath, Group, Node, Opacity, Text, Tree};

pub fn check_drawable(svg: &str, tree: &Tree) -> anyhow::Result<()> {
    let gradients = tree.linear_gradients().len() + tree.radial_gradients().len();
    ensure!(gradients == 0, "a PNG cannot show a gradient");
    ensure!(tree.patterns().is_empty(), "a PNG cannot show a pattern");
    // usvg leaves out an image that it cannot load, so the tree would not tell.
    ensure!(!svg.contains("<image"), "a PNG cannot show an image");
    check_group(tree.root())
}

fn check_group(group: &Group) -> anyhow::Result<()> {
    ensure!(group.opacity() == Opacity::ONE, "a PNG cannot show the opacity of a group");
    ensure!(group.blend_mode() == BlendMode::Normal, "a PNG cannot show a blend mode");
    ensure!(group.mask().is_none(), "a PNG cannot show a mask");
    ensure!(group.filters().is_empty(), "a PNG cannot show a filter");
    let upright = |clip| is_rectangle(clip) && !group.abs_transform().has_skew();
    ensure!(
        group.clip_path().is_none_or(upright),
        "a PNG cannot show a clip but an upright rectangle"
    );
    for node in group.children() {
        match node {
            Node::Group(group) => check_group(group)?,
            Node::Text(text) => ensure!(
                is_plain(text),
                "a PNG cannot show outlined, underlined or many-coloured text"
            ),
            Node::Path(_) | Node::Image(_) => {}
        }
    }
    Ok(())
}

fn is_rectangle(clip: &ClipPath) -> bool {
    let [Node::Path(path)] = clip.root().children() else { return false };
    let segments: Vec<_> = path.data().segments().collect();
    let [
        PathSegment::MoveTo(a),
        PathSegment::LineTo(b),
        PathSegment::LineTo(c),
        PathSegment::LineTo(d),
        PathSegment::Close,
    ] = segments[..]
    else {
        return false;
    };
    let square = [a.y, b.x, c.y, d.x] == [b.y, c.x, d.y, a.x];
    square && clip.transform().is_identity() && clip.clip_path().is_none()
}

fn is_plain(text: &Text) -> bool {
    let spans = text.layouted();
    let [first, ..] = spans else { return true };
    spans.iter().all(|span| {
        let [own, first] =
            [span, first].map(|it| it.fill.as_ref().map(|fill| (fill.paint(), fill.opacity())));
        let lines = [&span.underline, &span.overline, &span.line_through];
        own == first && span.stroke.is_none() && lines.iter().all(|line| line.is_none())
    })
}

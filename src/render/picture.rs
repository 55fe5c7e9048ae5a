//! A drawing, and its SVG and PNG.

pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// SVG elements that stay the same from turn to turn.
    pub backdrop: String,
    /// SVG elements drawn over them.
    pub overlay: String,
    /// The picture in words, in at most 1,000 characters.
    pub alt: String,
}

impl Picture {
    pub fn svg(&self) -> String {
        let Self { width, height, backdrop, overlay, .. } = self;
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">{backdrop}{overlay}</svg>"#
        )
    }

    pub fn png(&self) -> anyhow::Result<Vec<u8>> {
        anyhow::bail!("pictures cannot be rasterized yet")
    }
}

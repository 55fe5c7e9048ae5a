//! A map is a few flat tints and the blends at their edges, so 256 colours show it well, in a PNG
//! of a third the size. The backdrop's colours are chosen once; each overlay adds its own.

pub type Rgb = [u8; 3];

/// The colours in a layer. Those that agree in the top five bits of each channel are one swatch.
pub struct Swatches {
    /// For each five-bit colour, one more than the number of its swatch.
    numbers: Vec<u16>,
    /// Sums of red, green and blue, then of pixels.
    sums: Vec<[u64; 4]>,
}

impl Swatches {
    pub fn new() -> Self {
        Self { numbers: vec![0; 1 << 15], sums: Vec::new() }
    }

    /// Counts `pixels` of a colour.
    pub fn add(&mut self, colour @ [red, green, blue]: Rgb, pixels: usize) {
        let number = &mut self.numbers[five_bits(colour)];
        if *number == 0 {
            self.sums.push([0; 4]);
            *number = self.sums.len() as u16;
        }
        let (sum, pixels) = (&mut self.sums[*number as usize - 1], pixels as u64);
        sum[0] += red as u64 * pixels;
        sum[1] += green as u64 * pixels;
        sum[2] += blue as u64 * pixels;
        sum[3] += pixels;
    }
}

fn five_bits([red, green, blue]: Rgb) -> usize {
    (red as usize >> 3) << 10 | (green as usize >> 3) << 5 | blue as usize >> 3
}

/// The palette's index for each colour that was counted.
pub struct Indices<'a> {
    swatches: &'a Swatches,
    indices: Vec<u8>,
}

impl Indices<'_> {
    pub fn index(&self, colour: Rgb) -> u8 {
        self.indices[usize::from(self.swatches.numbers[five_bits(colour)]) - 1]
    }
}

#[derive(Clone, Default)]
pub struct Palette(pub Vec<Rgb>);

/// A swatch and the colour of the palette that comes nearest to it so far.
struct Match {
    colour: Rgb,
    pixels: u64,
    index: u8,
    error: u64,
}

impl Palette {
    /// Grows to at most `most` colours, each time by the swatch that is worst served.
    pub fn extend<'a>(&mut self, swatches: &'a Swatches, most: usize) -> Indices<'a> {
        let mut matches: Vec<_> = (swatches.sums.iter())
            .map(|&[red, green, blue, pixels]| Match {
                colour: [red, green, blue].map(|sum| ((sum + pixels / 2) / pixels) as u8),
                pixels,
                index: 0,
                error: 1 << 20,
            })
            .collect();
        let mut worst = matches.first().map(|first| first.colour);
        for index in 0..most {
            if index == self.0.len() {
                let Some(colour) = worst else { break };
                self.0.push(colour);
            }
            worst = offer(&mut matches, self.0[index], index as u8);
        }
        Indices { swatches, indices: matches.iter().map(|swatch| swatch.index).collect() }
    }
}

/// Lets every swatch take `colour` if it is nearer, and gives the one that is then worst served.
fn offer(matches: &mut [Match], colour: Rgb, index: u8) -> Option<Rgb> {
    let (mut worst, mut greatest) = (None, 0);
    for swatch in matches {
        let red = swatch.colour[0] as i32 - colour[0] as i32;
        let green = swatch.colour[1] as i32 - colour[1] as i32;
        let blue = swatch.colour[2] as i32 - colour[2] as i32;
        let error = (red * red + green * green + blue * blue) as u64;
        if error < swatch.error {
            (swatch.error, swatch.index) = (error, index);
        }
        if swatch.error * swatch.pixels > greatest {
            (worst, greatest) = (Some(swatch.colour), swatch.error * swatch.pixels);
        }
    }
    worst
}

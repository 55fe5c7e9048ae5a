//! A map is a few flat tints and the blends at their edges, so 256 colours show it well, in a PNG
//! of a third the size. The backdrop's colours are chosen once; each overlay adds its own.

pub type Rgb = [u8; 3];

/// Colours that agree in the top five bits of each channel: sums of red, green and blue, then of pixels.
#[derive(Clone, Copy)]
pub struct Swatch([u64; 4]);

impl Swatch {
    pub fn new([red, green, blue]: Rgb, pixels: usize) -> Self {
        let pixels = pixels as u64;
        Self([red as u64 * pixels, green as u64 * pixels, blue as u64 * pixels, pixels])
    }

    pub fn colour(self) -> Rgb {
        let Self([red, green, blue, pixels]) = self;
        [red, green, blue].map(|sum| ((sum + pixels / 2) / pixels) as u8)
    }
}

/// The colours in a layer, or in a strip of it.
pub struct Swatches {
    /// For each five-bit colour, one more than the number of its swatch.
    numbers: Vec<u16>,
    pub all: Vec<Swatch>,
}

impl Swatches {
    pub fn new() -> Self {
        Self { numbers: vec![0; 1 << 15], all: Vec::new() }
    }

    /// Adds to the swatch of a colour, and gives its number.
    pub fn add(&mut self, colour: Rgb, Swatch(more): Swatch) -> u16 {
        let number = &mut self.numbers[five_bits(colour)];
        if *number == 0 {
            self.all.push(Swatch([0; 4]));
            *number = self.all.len() as u16;
        }
        let Swatch(sum) = &mut self.all[*number as usize - 1];
        *sum = [sum[0] + more[0], sum[1] + more[1], sum[2] + more[2], sum[3] + more[3]];
        *number - 1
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

#[derive(Clone)]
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
        let mut matches: Vec<_> = (swatches.all.iter())
            .map(|swatch| Match {
                colour: swatch.colour(),
                pixels: swatch.0[3],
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

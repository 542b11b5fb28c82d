/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u8, pub u8, pub u8);

impl Colour {
    /// Black.
    pub const BLACK: Colour = Colour::grey(0);
    /// White.
    pub const WHITE: Colour = Colour::grey(255);

    /// From black at 0 to white at 255.
    pub const fn grey(level: u8) -> Colour {
        Colour(level, level, level)
    }

    /// Black or white, whichever reads better on this colour.
    pub fn contrasting(self) -> Colour {
        let brightness = 3 * u32::from(self.0) + 6 * u32::from(self.1) + u32::from(self.2);
        if brightness < 1300 { Colour::WHITE } else { Colour::BLACK }
    }
}

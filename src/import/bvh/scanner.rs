//! Words, numbers and line ends of a BVH file.

use crate::base::error::{Error, Result, error};
use crate::base::limits::in_range;
use crate::import::text::quote;

const POWERS_OF_TEN: [f64; 16] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/// A place in the text. It only ever stops beside ASCII characters, so slicing there is safe.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

fn ends_line(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let start = self.at;
        while self.peek().is_some_and(&wanted) {
            self.at += 1;
        }
        &self.text[start..self.at]
    }

    pub fn bytes_left(&self) -> usize {
        self.text.len() - self.at
    }

    /// An error that names the current line.
    #[cold]
    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        let before = &self.text[..self.at];
        let line = 1 + before.bytes().filter(|&byte| ends_line(byte)).count() - before.matches("\r\n").count();
        error!(InvalidData, "line {line}: {cause}")
    }

    /// The error for finding `word` where `wanted` belongs.
    #[cold]
    pub fn unexpected(&self, word: &str, wanted: &str) -> Error {
        match word {
            "" => self.error(format_args!("the file is cut off where {wanted} should follow")),
            _ => self.error(format_args!("expected {wanted}, but found {}", quote(word))),
        }
    }

    /// Moves to the next word, past blank lines and comments, and says whether there is one.
    pub fn find_word(&mut self) -> bool {
        loop {
            self.take_while(|byte| byte <= b' ');
            if !self.at_comment() {
                return self.at < self.text.len();
            }
            self.take_while(|byte| !ends_line(byte));
        }
    }

    /// Moves to the next word on this line, and says whether there is one.
    #[inline]
    pub fn find_word_in_line(&mut self) -> bool {
        while let Some(byte) = self.peek() {
            match byte {
                b'\n' | b'\r' => return false,
                ..=b' ' => self.at += 1,
                b'#' | b'/' => return !self.at_comment(),
                _ => return true,
            }
        }
        false
    }

    fn at_comment(&self) -> bool {
        matches!(&self.text.as_bytes()[self.at..], [b'#', ..] | [b'/', b'/', ..])
    }

    /// The next word, or "" at the end. Braces and colons are words of their own.
    pub fn word(&mut self) -> &'a str {
        self.find_word();
        let word = self.take_while(|byte| byte > b' ' && !matches!(byte, b'{' | b'}' | b':'));
        if word.is_empty() && self.peek().is_some() {
            self.at += 1;
            return &self.text[self.at - 1..self.at];
        }
        word
    }

    /// Takes the next word if it is this one, in any letter case.
    pub fn accept(&mut self, keyword: &str) -> bool {
        let mut ahead = *self;
        let found = ahead.word().eq_ignore_ascii_case(keyword);
        if found {
            *self = ahead;
        }
        found
    }

    pub fn expect(&mut self, keyword: &str) -> Result<()> {
        let word = self.word();
        if word.eq_ignore_ascii_case(keyword) { Ok(()) } else { Err(self.unexpected(word, &format!("\"{keyword}\""))) }
    }

    /// The rest of the line up to a brace, so that names can hold spaces.
    pub fn name(&mut self) -> &'a str {
        self.take_while(|byte| !ends_line(byte) && byte != b'{').trim()
    }

    pub fn count(&mut self, what: &str) -> Result<usize> {
        let word = self.word();
        let whole = word.split_once('.').filter(|(_, zeros)| zeros.bytes().all(|byte| byte == b'0'));
        whole.map_or(word, |(whole, _)| whole).parse().map_err(|_| self.unexpected(word, what))
    }

    /// The next word as a finite number.
    pub fn number(&mut self) -> Result<f64> {
        self.find_word();
        self.number_here()
    }

    /// The number that starts here. Plain decimals, which fill nearly all of a file, take a short cut.
    #[inline]
    pub fn number_here(&mut self) -> Result<f64> {
        let bytes = &self.text.as_bytes()[self.at..];
        let negative = bytes.first() == Some(&b'-');
        let (mut end, mut mantissa) = (usize::from(negative), 0_u64);
        let mut digits = |end: &mut usize| {
            let start = *end;
            while let Some(digit) = bytes.get(*end).map(|byte| byte.wrapping_sub(b'0')).filter(|&digit| digit < 10) {
                mantissa = mantissa.wrapping_mul(10).wrapping_add(digit.into());
                *end += 1;
            }
            *end - start
        };
        let whole = digits(&mut end);
        let mut decimals = 0;
        if bytes.get(end) == Some(&b'.') {
            end += 1;
            decimals = digits(&mut end);
        }
        // Up to 15 digits both operands are exact, so the quotient is what a full parser gives.
        if whole < 9 && (1..=15).contains(&(whole + decimals)) && bytes.get(end).is_none_or(|&byte| byte <= b' ') {
            self.at += end;
            let size = mantissa as i64 as f64 / POWERS_OF_TEN[decimals];
            return Ok(if negative { -size } else { size });
        }
        self.unusual_number()
    }

    /// Reads exponents, long fractions and decimal commas.
    fn unusual_number(&mut self) -> Result<f64> {
        let word = self.word();
        match word.parse::<f64>().or_else(|_| word.replacen(',', ".", 1).replacen('\u{2212}', "-", 1).parse()) {
            Ok(value) if in_range(value as f32) => Ok(value),
            Ok(_) => Err(self.error(format_args!("{} is not a finite number, or is too large", quote(word)))),
            Err(_) => Err(self.unexpected(word, "a number")),
        }
    }
}

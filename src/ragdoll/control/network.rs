//! A small neural network: each output sums the inputs and one layer of hidden neurons.

use crate::base::random::Random;

pub(super) const HIDDEN: usize = 4;

/// What a network senses and sets, and the weights that training starts from.
pub(super) struct Design {
    /// The first is always 1.
    pub inputs: &'static [&'static str],
    /// Each with its starting bias, and the size of a mutation of that.
    pub outputs: &'static [(&'static str, f32, f32)],
    /// Output, input, starting weight and size of a mutation, for the connections that are known to matter.
    pub reflexes: &'static [(&'static str, &'static str, f32, f32)],
}

/// Mutations of the other connections are this share of their output's.
const UNKNOWN_SHARE: f32 = 0.4;

impl Design {
    /// The weights are a row for each hidden neuron, and then a longer one for each output.
    pub fn hidden_weights(&self) -> usize {
        HIDDEN * self.inputs.len()
    }

    pub fn output_row(&self) -> usize {
        self.inputs.len() + HIDDEN
    }

    /// Each weight's starting value, and the size of its mutations. Hidden neurons start out unheard.
    pub fn genes(&self) -> impl Iterator<Item = (f32, f32)> {
        let mut random = Random::new(1);
        let hidden =
            (0..self.hidden_weights()).map(move |_| ((random.between(-1.0, 1.0) * 100.0).round() / 100.0, 0.1));
        hidden.chain(self.outputs.iter().flat_map(move |&(output, bias, spread)| {
            (0..self.output_row()).map(move |input| {
                let reflex = self.reflexes.iter().find(|it| it.0 == output && Some(&it.1) == self.inputs.get(input));
                reflex
                    .map_or(if input == 0 { (bias, spread) } else { (0.0, UNKNOWN_SHARE * spread) }, |it| (it.2, it.3))
            })
        }))
    }
}

/// Inputs and outputs are held to a range, so that no state, however wild, gives a wild command.
#[inline]
pub(super) fn evaluate<const IN: usize, const OUT: usize>(weights: &[f32], inputs: [f32; IN]) -> [f32; OUT] {
    let inputs = inputs.map(|input| input.clamp(-3.0, 3.0));
    let sum =
        |row: &[f32], values: &[f32]| row.iter().zip(values).fold(0.0, |sum, (weight, value)| sum + weight * value);
    let (hidden_rows, output_rows) = weights.split_at(HIDDEN * IN);
    let hidden: [f32; HIDDEN] = std::array::from_fn(|neuron| {
        let excitation: f32 = sum(&hidden_rows[neuron * IN..], &inputs);
        excitation / (1.0 + excitation.abs())
    });
    std::array::from_fn(|output| {
        let row = &output_rows[output * (IN + HIDDEN)..];
        (sum(row, &inputs) + sum(&row[IN..], &hidden)).clamp(-3.0, 3.0)
    })
}

//! Columns from Python's buffers, and predictions into them.

use hornbeam::{Frame, Prediction, Values};
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;

/// A `hornbeam._columns.Column`: a name, any distinct texts, whether those are labels, and an array
/// of numbers or of codes.
pub type Column<'py> = (String, Option<Vec<String>>, bool, Bound<'py, PyAny>);

pub fn frame(columns: Vec<Column<'_>>, weights: Option<Bound<'_, PyAny>>) -> PyResult<Frame> {
    let numbers = |array: &Bound<'_, PyAny>| PyBuffer::<f64>::get(array)?.to_vec(array.py());
    let codes = |array: &Bound<'_, PyAny>| PyBuffer::<u32>::get(array)?.to_vec(array.py());
    let column = |(name, texts, are_labels, array): Column<'_>| {
        let values = match texts {
            None => Values::Numbers(numbers(&array)?),
            Some(texts) if are_labels => Values::Labels(texts, codes(&array)?),
            Some(texts) => Values::Texts(texts, codes(&array)?),
        };
        Ok((name, values))
    };
    Ok(Frame {
        columns: columns.into_iter().map(column).collect::<PyResult<_>>()?,
        weights: weights.as_ref().map(numbers).transpose()?.unwrap_or_default(),
    })
}

/// For each row its number, or the index of its class, or NaN for no answer.
pub fn answers(predictions: &[Prediction]) -> Vec<u8> {
    let answer = |prediction: &Prediction| match *prediction {
        Prediction::Class(class, _) => class as f64,
        Prediction::Number(number) => number,
        _ => f64::NAN,
    };
    predictions.iter().map(answer).flat_map(f64::to_ne_bytes).collect()
}

/// Row by row, the probability of each class.
pub fn probabilities(predictions: &[Prediction], classes: usize) -> Vec<u8> {
    let mut table = vec![0.0; predictions.len() * classes];
    for (row, prediction) in predictions.iter().enumerate() {
        if let Prediction::Class(_, shares) = prediction {
            shares.iter().for_each(|&(class, share)| table[row * classes + class] = share);
        }
    }
    table.into_iter().flat_map(f64::to_ne_bytes).collect()
}

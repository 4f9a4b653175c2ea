//! Losses. Each takes a network's scores for one item, and leaves the loss's gradient in their place.

use crate::math::softmax;

/// Cross-entropy with label smoothing: the share `smoothing` of the target is spread over all classes, which keeps the
/// scores of items that are learnt from growing without end.
pub fn smoothed_cross_entropy(scores: &mut [f32], class: usize, smoothing: f32) {
    softmax(scores);
    let each = smoothing / scores.len() as f32;
    scores.iter_mut().for_each(|slope| *slope -= each);
    scores[class] -= 1.0 - smoothing;
}

/// Cross-entropy, where the share `wrong_labels` of the labels is taken to be wrong: an item that contradicts all the
/// others pulls less.
pub fn robust_cross_entropy(scores: &mut [f32], class: usize, wrong_labels: f32) {
    softmax(scores);
    let label_is_right = scores[class] / (scores[class] + wrong_labels / scores.len() as f32);
    scores[class] -= 1.0;
    scores.iter_mut().for_each(|slope| *slope *= label_is_right);
}

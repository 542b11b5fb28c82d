//! The names that the store keeps for itself.

/// Whether a count may read, replace or delete the file or folder of this name in its checkpoint
/// or scratch folder. Every other name there is the user's.
pub fn is_stored_name(name: &str) -> bool {
    ["lock", "stages"].contains(&name)
        || [".knights", ".lock", ".unfinished", ".damaged"].iter().any(|end| name.ends_with(end))
        || ["knights-scratch-", "knights-checkpoint-"].iter().any(|start| name.starts_with(start))
}

pub(crate) mod budget;
pub(crate) mod chooser;
pub(crate) mod portion;
pub(crate) mod scheduler;
pub(crate) mod strips;
pub(crate) mod task;

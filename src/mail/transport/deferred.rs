//! The messages that `mail deliver` has told the mail server to offer again.
//!
//! A small probe may get through where a player's orders do not. Each such message is noted as an
//! empty file, which can be made when the database cannot be written.

use super::probes::LONGEST_RETRY;
use crate::dice::Hash;
use crate::mail::settings::MailSettings;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

pub struct Deferred<'a>(&'a Path);

impl<'a> Deferred<'a> {
    pub fn new(settings: &'a MailSettings) -> Self {
        Self(&settings.deferred)
    }

    fn note(&self, raw: &[u8]) -> PathBuf {
        // A pipe's first line may hold the time of this attempt.
        let first = raw.split(|byte| *byte == b'\n').next().filter(|it| it.starts_with(b"From "));
        self.0.join(&Hash::of(&raw[first.map_or(0, <[u8]>::len)..]).to_string()[..16])
    }

    /// Where not even this can be written, no probe can be taken in either.
    pub fn add(&self, raw: &[u8]) {
        fs::create_dir_all(self.0).and_then(|()| File::create(self.note(raw))).ok();
    }

    pub fn remove(&self, raw: &[u8]) {
        fs::remove_file(self.note(raw)).ok();
    }

    /// Fails while any message waits. One that is no longer being offered is forgotten.
    pub(super) fn check(&self) -> Result<(), String> {
        let mut waiting = 0;
        for note in fs::read_dir(self.0).into_iter().flatten().flatten() {
            let Ok(written) = note.metadata().and_then(|it| it.modified()) else { continue };
            let age = written.elapsed().unwrap_or_else(|ahead| ahead.duration());
            if age > LONGEST_RETRY.unsigned_abs() {
                fs::remove_file(note.path()).ok();
            } else {
                waiting += 1;
            }
        }
        let messages = match waiting {
            0 => return Ok(()),
            1 => "a message".to_owned(),
            _ => format!("{waiting} messages"),
        };
        Err(format!(
            "`mail deliver` could not store {messages}, and left that with the mail server. `mailq` \
             shows why. Check the disk, and any limit on the size of files, such as Postfix's \
             `mailbox_size_limit`; then run `postqueue -f`"
        ))
    }
}

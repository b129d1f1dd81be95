//! The keyboard as a program reads it, so that Ctrl-C ends the wait.

use std::io::{self, Read};
use std::os::fd::AsFd;

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, poll};

use crate::builtins::stream::GIVEN_UP;
use crate::platform::interrupt::Interrupt;

const PAUSE_MILLISECONDS: u8 = 50;

pub struct Keyboard {
    pub interrupt: Interrupt,
}

impl Read for Keyboard {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut input = io::stdin();
        while !self.interrupt.is_raised() {
            let waited =
                poll(&mut [PollFd::new(input.as_fd(), PollFlags::POLLIN)], PAUSE_MILLISECONDS);
            if !matches!(waited, Ok(0) | Err(Errno::EINTR)) {
                return input.read(buffer);
            }
        }
        Err(GIVEN_UP.into())
    }
}

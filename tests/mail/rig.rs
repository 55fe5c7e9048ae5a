//! `serve` beside the servers of `.ci/with-mail`, with a domain and a line to them that are the test's own.

use crate::bot::{Bot, Letter, take_letters};
use crate::support::{Serving, eventually};
use lettre::address::Envelope;
use lettre::{SmtpTransport, Transport};
use std::collections::{HashMap, VecDeque};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex};

fn given(name: &str) -> String {
    std::env::var(format!("MAIL_{name}")).expect("run this test under .ci/with-mail")
}

pub fn port(name: &str) -> u16 {
    given(name).parse().unwrap()
}

/// A line to one of the servers that can be cut. While it is down it holds no list of connections.
pub struct Wire {
    pub port: u16,
    connections: Arc<Mutex<Option<Vec<TcpStream>>>>,
}

impl Wire {
    fn to(server: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let wire =
            Self { port: listener.local_addr().unwrap().port(), connections: Arc::default() };
        let connections = Arc::clone(&wire.connections);
        std::thread::spawn(move || {
            for near in listener.incoming().flatten() {
                let mut connections = connections.lock().unwrap();
                let Some(connections) = connections.as_mut() else { continue };
                let far = TcpStream::connect(("127.0.0.1", server)).unwrap();
                for (from, to) in [(&near, &far), (&far, &near)] {
                    let [mut from, mut to] = [from, to].map(|end| end.try_clone().unwrap());
                    to.set_nodelay(true).unwrap();
                    std::thread::spawn(move || {
                        std::io::copy(&mut from, &mut to).ok();
                        to.shutdown(Shutdown::Both).ok();
                    });
                }
                connections.push(near);
            }
        });
        wire.mend();
        wire
    }

    pub fn cut(&self) {
        for connection in self.connections.lock().unwrap().take().into_iter().flatten() {
            connection.shutdown(Shutdown::Both).ok();
        }
    }

    pub fn mend(&self) {
        self.connections.lock().unwrap().get_or_insert_default();
    }
}

pub struct Rig {
    serving: Option<Serving>,
    pub bot: Bot,
    pub imap: Wire,
    pub smtp: Wire,
    domain: String,
    security: &'static str,
}

impl Rig {
    /// `security` is "tls" or "starttls".
    pub fn new(name: &str, security: &'static str) -> Self {
        let [imap, smtp] = ["IMAP", "SMTP"]
            .map(|kind| Wire::to(port(&format!("{kind}_{}", security.to_uppercase()))));
        let domain = format!("{name}{}.test", std::process::id());
        let mut rig = Self { serving: None, bot: Bot::new(), imap, smtp, domain, security };
        rig.bot.set(&rig.settings());
        rig
    }

    pub fn settings(&self) -> String {
        let server = |name: &str, wire: &Wire| {
            format!(
                "[mail.{name}]\nhost = '127.0.0.1'\nport = {}\nsecurity = '{}'\n",
                wire.port, self.security
            )
        };
        let (host, own, home) = (self.address("host"), self.address("bot"), given("HOME"));
        format!(
            "host = '{host}'\n[mail]\naddress = '{own}'\npassword = 'secret'\nca = '{home}/ca.pem'\n"
        ) + &server("imap", &self.imap)
            + &server("smtp", &self.smtp)
    }

    pub fn address(&self, name: &str) -> String {
        format!("{name}@{}", self.domain)
    }

    pub fn serve(&mut self) {
        self.serving = Some(self.bot.home.serve());
    }

    pub fn crash(&mut self) {
        self.serving = None;
    }

    pub fn stop(&mut self) -> bool {
        self.serving.take().unwrap().stop()
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.bot.path("log")).unwrap_or_default()
    }

    #[track_caller]
    pub fn logged(&self, words: &str, times: usize) {
        eventually(words, || (self.log().matches(words).count() >= times).then_some(()));
    }

    /// Mails the bot.
    pub fn post(&self, message: &str) {
        let [from, to] = ["someone", "bot"].map(|name| self.address(name).parse().unwrap());
        let relay = SmtpTransport::builder_dangerous("127.0.0.1").port(port("RELAY")).build();
        relay.send_raw(&Envelope::new(Some(from), vec![to]).unwrap(), message.as_bytes()).unwrap();
    }

    pub fn inbox(&self, name: &str) -> Inbox {
        let address = self.address(name);
        let folder = [&given("HOME"), "boxes", &address, "new"].iter().collect();
        Inbox { address, folder, unread: VecDeque::new(), seen: HashMap::new() }
    }

    /// Works on the bot's mailbox behind its back. `USER` stands for the bot.
    pub fn doveadm(&self, args: &str) {
        let mut command = Command::new("doveadm");
        command.arg("-c").arg(format!("{}/dovecot.conf", given("HOME")));
        assert!(
            command
                .args(args.replace("USER", &self.address("bot")).split(' '))
                .status()
                .unwrap()
                .success()
        );
    }
}

pub struct Inbox {
    pub address: String,
    folder: PathBuf,
    unread: VecDeque<Letter>,
    /// A letter comes twice, with one id, if the line is cut just as the server takes it.
    pub seen: HashMap<String, usize>,
}

impl Inbox {
    pub fn is_empty(&mut self) -> bool {
        for letter in take_letters(&self.folder) {
            let times = self.seen.entry(letter.id.clone()).or_default();
            *times += 1;
            self.unread.extend((*times == 1).then_some(letter));
        }
        self.unread.is_empty()
    }

    #[track_caller]
    pub fn next(&mut self) -> Letter {
        eventually(&format!("mail to {}", self.address), || (!self.is_empty()).then_some(()));
        self.unread.pop_front().unwrap()
    }
}

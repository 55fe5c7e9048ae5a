//! An IMAP and an SMTP server on loopback, which answer as a test tells them to.

use std::io::{BufRead, BufReader, Result, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};

#[derive(Default)]
pub struct Script {
    /// A command that holds the first text is answered with the second, where TAG is its IMAP tag.
    /// The end of an SMTP message is the command "END".
    pub answers: Vec<(&'static str, &'static str)>,
    /// The bot's mailbox, in which the first message has UID 1. The SMTP server puts the bot's mail here.
    pub mailbox: Vec<String>,
    /// All that the SMTP server has taken for others.
    pub sent: Vec<String>,
    pub commands: Vec<String>,
    pub connections: usize,
    pub most_connections: usize,
}

#[derive(Clone, Default)]
pub struct Servers(Arc<Mutex<Script>>);

type Talk = fn(&Servers, &mut BufReader<TcpStream>) -> Result<()>;

fn hear(line: &mut BufReader<TcpStream>) -> Result<String> {
    line.lines().next().unwrap_or(Err(std::io::ErrorKind::UnexpectedEof.into()))
}

fn say(line: &mut BufReader<TcpStream>, words: &str) -> Result<()> {
    line.get_mut().write_all(format!("{words}\r\n").as_bytes())
}

impl Servers {
    pub fn script(&self) -> MutexGuard<'_, Script> {
        self.0.lock().unwrap()
    }

    pub fn heard(&self, words: &str) -> usize {
        self.script().commands.iter().filter(|command| command.contains(words)).count()
    }

    /// Starts the servers that are named, and gives the settings for them.
    pub fn settings(&self, names: &[&str]) -> String {
        let mut settings =
            "host = 'host@club.test'\n[mail]\naddress = 'bot@club.test'\npassword = 'secret'\n"
                .to_owned();
        for name in names {
            let port = self.listen(if *name == "imap" { Self::imap } else { Self::smtp });
            settings += &format!("[mail.{name}]\nhost = '127.0.0.1'\nport = {port}\n");
            settings += "security = 'none'\n";
        }
        settings
    }

    fn listen(&self, talk: Talk) -> u16 {
        let (listener, servers) = (TcpListener::bind("127.0.0.1:0").unwrap(), self.clone());
        let port = listener.local_addr().unwrap().port();
        std::thread::spawn(move || {
            for line in listener.incoming().flatten() {
                let servers = servers.clone();
                std::thread::spawn(move || talk(&servers, &mut BufReader::new(line)));
            }
        });
        port
    }

    fn scripted(&self, command: &str) -> Option<&'static str> {
        let mut script = self.script();
        script.commands.push(command.to_owned());
        script.answers.iter().find(|(words, _)| command.contains(words)).map(|(_, answer)| *answer)
    }

    /// It never announces mail while idle, and finds only what it announced at a NOOP or SELECT.
    fn imap(&self, line: &mut BufReader<TcpStream>) -> Result<()> {
        say(line, "* OK ready")?;
        let mut announced = 0;
        loop {
            let heard = hear(line)?;
            let (tag, command) = heard.split_once(' ').unwrap();
            if let Some(answer) = self.scripted(command) {
                say(line, &answer.replace("TAG", tag))?;
                continue;
            }
            let mailbox = self.script().mailbox.clone();
            let data = match command.split(' ').collect::<Vec<_>>()[..] {
                ["CAPABILITY"] => "* CAPABILITY IMAP4rev1 IDLE\r\n".to_owned(),
                ["SELECT" | "NOOP", ..] => {
                    announced = mailbox.len();
                    format!("* {announced} EXISTS\r\n* OK [UIDVALIDITY 1] valid\r\n")
                }
                ["UID", "SEARCH", "UID", ..] => {
                    let uids = (1..=announced).filter(|uid| !mailbox[uid - 1].is_empty());
                    format!("* SEARCH{}\r\n", String::from_iter(uids.map(|uid| format!(" {uid}"))))
                }
                ["UID", "FETCH", uid, ..] => {
                    let raw = &mailbox[uid.parse::<usize>().unwrap() - 1];
                    let size = raw.len();
                    format!("* {uid} FETCH (UID {uid} FLAGS () BODY[]<0> {{{size}}}\r\n{raw})\r\n")
                }
                ["IDLE"] => {
                    say(line, "+ idling")?;
                    hear(line).map(|_| String::new())?
                }
                _ => String::new(),
            };
            say(line, &format!("{data}{tag} OK done"))?;
        }
    }

    fn smtp(&self, line: &mut BufReader<TcpStream>) -> Result<()> {
        let mut script = self.script();
        script.connections += 1;
        script.most_connections = script.most_connections.max(script.connections);
        drop(script);
        let ended = self.take_mail(line);
        self.script().connections -= 1;
        ended.and_then(|()| say(line, "221 bye"))
    }

    /// Like Outlook, it gives each message a Message-ID of its own.
    fn take_mail(&self, line: &mut BufReader<TcpStream>) -> Result<()> {
        let id = regex::Regex::new(r"(?m)^Message-ID:\s+<.*>").unwrap();
        say(line, "220 ready")?;
        loop {
            let command = hear(line)?;
            let mut answer = self.scripted(&command);
            if command == "QUIT" {
                return Ok(());
            } else if command == "DATA" && answer.is_none() {
                say(line, "354 go on")?;
                let mut message = String::new();
                while let Some(text) = Some(hear(line)?).filter(|text| text != ".") {
                    message += &(text + "\r\n");
                }
                let message = id.replace(&message, "Message-ID: <new@provider.test>").into_owned();
                answer = self.scripted("END");
                match answer {
                    None if message.contains("\nTo: Risorgimento") => {
                        self.script().mailbox.push(message);
                    }
                    None => self.script().sent.push(message),
                    Some(_) => {}
                }
            }
            say(line, answer.unwrap_or("250 ok"))?;
        }
    }
}

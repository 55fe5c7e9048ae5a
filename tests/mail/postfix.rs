//! Games through a real Postfix and a `.forward` file.
//! Run with `.ci/with-postfix cargo test --test mail -- --ignored postfix::`.

use crate::bot::{Bot, Letter};
use crate::marks::now;
use crate::support::{Serving, eventually};
use lettre::address::Envelope;
use lettre::{SmtpTransport, Transport};
use std::path::PathBuf;
use std::process::Command;

fn given(name: &str) -> String {
    std::env::var(format!("POSTFIX_{name}")).expect("run this test under .ci/with-postfix")
}

fn postqueue(option: &str) -> String {
    let ran = Command::new("postqueue").args(["-c", &(given("HOME") + "/etc"), option]).output();
    let ran = ran.unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    String::from_utf8(ran.stdout).unwrap()
}

struct Club {
    serving: Option<Serving>,
    bot: Bot,
    name: &'static str,
    game: String,
}

impl Club {
    /// A game against the command line, and the report that gives its player by mail the move.
    fn begin(name: &'static str, deadlines: &str) -> (Self, Letter) {
        let mut bot = Bot::new();
        let (database, port) = (bot.path("games.db"), given("PORT"));
        bot.set(&format!(
            "database = {database:?}\n[deadlines]\n{deadlines}\n\
             [mail]\naddress = 'nobody+{name}@club.test'\n\
             [mail.smtp]\nhost = '127.0.0.1'\nport = {port}\nsecurity = 'none'\n"
        ));
        // Postfix runs the program as "nobody", who may not be able to reach the build.
        std::fs::copy(env!("CARGO_BIN_EXE_risorgimento"), bot.path("risorgimento")).unwrap();
        let home = bot.path("");
        std::os::unix::fs::symlink(&home, format!("{}/homes/{name}", given("HOME"))).unwrap();
        let game = bot.invite(&format!("{name}@players.test"), "local");
        let mut club = Self { serving: None, bot, name, game };
        club.forward_to("settings.toml");
        assert!(Command::new("chown").args(["-R", "nobody"]).arg(home).status().unwrap().success());
        club.restart();
        club.bot.await_evidence(0);
        club.post(&club.letter("You are invited").answer("join"));
        let report = club.letter("Your move");
        (club, report)
    }

    fn forward_to(&self, settings: &str) {
        let [program, settings] =
            ["risorgimento", settings].map(|name| self.bot.path(name).display().to_string());
        self.bot
            .home
            .write(".forward", format!("\"|{program} --config {settings} mail deliver\"\n"));
    }

    /// `serve` looks at the deadlines as it starts.
    fn restart(&mut self) {
        assert!(self.serving.take().is_none_or(Serving::stop));
        self.serving = Some(self.bot.home.serve());
    }

    fn post(&self, message: &str) {
        let [from, to] = [format!("{}@players.test", self.name), self.own_address()]
            .map(|address| address.parse().unwrap());
        let port = given("PORT").parse().unwrap();
        let postfix = SmtpTransport::builder_dangerous("127.0.0.1").port(port).build();
        postfix
            .send_raw(&Envelope::new(Some(from), vec![to]).unwrap(), message.as_bytes())
            .unwrap();
    }

    fn own_address(&self) -> String {
        format!("nobody+{}@club.test", self.name)
    }

    /// Takes the player's letter that says this.
    #[track_caller]
    fn letter(&self, words: &str) -> Letter {
        let folder = PathBuf::from(given("HOME") + "/boxes/all/new");
        eventually(words, || {
            folder.read_dir().ok()?.flatten().find_map(|file| {
                let letter = Letter::open(&std::fs::read(file.path()).ok()?);
                let is_it = letter.to.starts_with(self.name) && letter.says(words);
                is_it.then(|| std::fs::remove_file(file.path()).map(|()| letter).unwrap())
            })
        })
    }

    /// Breaks the pipe, and posts the move that this report offers.
    fn defer_orders(&self, report: &Letter) {
        self.forward_to("moved.toml");
        self.post(&report.answer(&report.example()));
        let is_ours =
            |line: &str| line.contains(&self.own_address()) && line.contains("moved.toml");
        eventually("a deferral", || postqueue("-j").lines().any(is_ours).then_some(()));
    }

    fn mend(&self) {
        self.forward_to("settings.toml");
        postqueue("-f");
        self.letter("carried out");
    }

    fn has_ended(&self) -> bool {
        self.bot.record(&self.game).contains(r#""type":"ended""#)
    }

    /// Lets a turn of one minute run out, and has `serve` see that it has.
    fn outlast_the_turn(&mut self, began: i64) {
        eventually("the deadline", || (now() > began + 62_000).then_some(()));
        self.restart();
    }
}

const ONE_MINUTE: &str = "per_turn = '1 minute'\ngrace = 'none'\non_expiry = 'forfeit'";

#[test]
#[ignore = "needs the server of .ci/with-postfix"]
fn while_forward_names_settings_that_have_moved_doctor_fails_and_nothing_is_vouched_for() {
    let (club, report) = Club::begin("moved", "");
    club.post(&report.answer(&report.example()));
    club.letter("carried out");
    club.bot.home.order(&club.game, "italian", "done").ok();
    let report = club.letter("Your move");

    club.defer_orders(&report);
    let asked = club.bot.want_evidence();
    club.bot.run("doctor", "").expect(2, "moved.toml, which does not exist");
    club.bot.logged("the mail pipe is down");
    assert!(club.bot.evidence() < Some(asked));

    club.mend();
    club.bot.logged("the mail pipe is working again");
    let doctor = club.bot.run("doctor", "");
    assert!(doctor.out.contains("arrived. Mail that was put off earlier"), "{}", doctor.out);
    assert!(club.bot.evidence() < Some(asked));
    assert_eq!(club.bot.home.verified(&club.game).matches(r#""type":"orders""#).count(), 3);
}

#[test]
#[ignore = "needs the server of .ci/with-postfix"]
fn a_player_whose_orders_are_deferred_does_not_forfeit() {
    let (mut club, report) = Club::begin("deferred", ONE_MINUTE);
    let began = now();
    club.defer_orders(&report);
    club.outlast_the_turn(began);
    let waits = || club.bot.mark("evidence wanted mail").is_some();
    eventually("the clock's verdict", || (waits() || club.has_ended()).then_some(()));
    let own = club.own_address();
    let put_off = || postqueue("-j").lines().filter(|it| it.contains(&own)).count();
    eventually("a probe", || (club.has_ended() || put_off() > 1).then_some(()));
    assert!(!club.has_ended());
    club.mend();
    assert!(!club.has_ended());
}

#[test]
#[ignore = "needs the server of .ci/with-postfix"]
fn a_silent_player_forfeits_while_the_pipe_works() {
    let (mut club, _) = Club::begin("silent", ONE_MINUTE);
    club.outlast_the_turn(now());
    eventually("the forfeit", || club.has_ended().then_some(()));
}

//! The slash commands, as they are registered.

use super::controls::LONGEST_FORM;
use super::direct::DIRECT;
use crate::computer::Effort;
use serenity::all::{
    CommandOptionType as Kind, CreateCommand, CreateCommandOption as Opt, InstallationContext,
    InteractionContext,
};

fn text(name: &str, about: &str) -> Opt {
    Opt::new(Kind::String, name, about).max_length(1_000)
}

fn suggested(name: &str, about: &str) -> Opt {
    Opt::new(Kind::String, name, about).set_autocomplete(true)
}

fn one_of(name: &str, about: &str, words: &[&str]) -> Opt {
    let option = Opt::new(Kind::String, name, about);
    words.iter().fold(option, |option, word| option.add_string_choice(*word, *word))
}

fn number(name: &str, about: &str, most: u64) -> Opt {
    Opt::new(Kind::Integer, name, about).min_int_value(1).max_int_value(most)
}

fn flag(name: &str, about: &str) -> Opt {
    Opt::new(Kind::Boolean, name, about)
}

fn member(name: &str, about: &str) -> Opt {
    Opt::new(Kind::User, name, about)
}

fn words() -> Opt {
    text("text", "Your words").required(true)
}

fn game() -> Opt {
    suggested("game", "Which game, outside its thread")
}

fn subcommand(name: &str, about: &str, options: Vec<Opt>) -> Opt {
    Opt::new(Kind::SubCommand, name, about).set_sub_options(options)
}

fn command(name: &str, about: &str, options: Vec<Opt>) -> CreateCommand {
    let command = CreateCommand::new(name).description(about).set_options(options);
    // Installed by a member alone, they would show on servers where the bot cannot post.
    command
        .integration_types(vec![InstallationContext::Guild])
        .contexts(vec![InteractionContext::Guild])
}

fn about_game(name: &str, about: &str, mut options: Vec<Opt>) -> CreateCommand {
    options.push(game());
    command(name, about, options)
}

pub fn all() -> Vec<CreateCommand> {
    let orders = text("text", "Orders, parted by semicolons; leave it out for a form");
    let orders = vec![orders.max_length(LONGEST_FORM), flag("check", "Only preview them")];
    let standing = suggested("orders", "Such as: retreat cover, or flags hold for c6");
    let topic = suggested("topic", "A heading of the rules, or a word in them");
    let agreed = one_of("to", "What your opponent asked", &["undo", "pause", "watch"]);
    let until = text("until", "Your last day away, such as 14 August");
    let spectator = text("email", "The spectator's address, which the thread will not see");
    let views = vec![
        one_of("view", "What to show on it", &["reach", "threats", "supply", "all"]),
        text("force", "Whose reach: a force, or in 1860 a piece's hex"),
        suggested("side", "The side that is meant, if not your own"),
    ];
    vec![
        challenge(),
        about_game("turn", "Take your turn from menus", vec![]),
        about_game("orders", "Type your orders", orders),
        about_game(
            "board",
            "Get a private link to the board in your browser",
            vec![one_of("page", "Another page than this game's", &["games", "desk"])],
        ),
        about_game("hand", "See your cards", vec![]),
        about_game("status", "See the score, the forces and whose move it is", vec![]),
        about_game("map", "See the map", views),
        about_game("log", "Read the story of the game, from the latest turn back", vec![]),
        about_game("record", "Get the game's record, to keep or to check", vec![]),
        about_game(
            "verify",
            "Check every die and result",
            vec![text("seal", "The seal of a report")],
        ),
        about_game("standing", "Say how your pieces answer flags", vec![standing.required(true)]),
        about_game("say", "Speak to your opponent", vec![words()]),
        about_game("undo", "Take back your last orders", vec![]),
        about_game("away", "Stop your clock for a holiday", vec![until.required(true)]),
        about_game("pause", "Ask your opponent to pause the game", vec![]),
        about_game("resume", "End an agreed pause", vec![]),
        about_game("agree", "Consent to your opponent's request", vec![agreed.required(true)]),
        about_game(
            "watch",
            "Ask to let a spectator follow by email",
            vec![spectator.required(true)],
        ),
        about_game("draw", "Offer or accept a draw", vec![]),
        about_game("resign", "Give up the game", vec![]),
        about_game("thread", "Reopen your game's thread, or move it to this channel", vec![]),
        command("games", "List this server's games", vec![]),
        command(
            "rules",
            "Look up a rule",
            vec![topic, suggested("scenario", "Whose rules, outside a game")],
        ),
        command(
            "notify",
            "Choose how you are told that a game needs you",
            vec![one_of("by", "For all your games", &["ping", DIRECT]).required(true)],
        ),
        command("help", "How to play here", vec![]),
        offer(),
        command("offers", "List the games on offer, and the abandoned seats", vec![]),
        about_game("rematch", "Play a finished game again, with the sides swapped", vec![]),
        club(),
        command("standings", "See this server's ratings", vec![]),
        command(
            "results",
            "See a member's wins, by side and by opponent",
            vec![
                member("member", "Whose, if not your own"),
                member("against", "Only against this member"),
            ],
        ),
        tournament(),
        table(),
        moderate(),
    ]
}

fn deadline() -> Opt {
    suggested("deadline", "The time for a turn, such as 36 hours, or none")
}

fn bank() -> Opt {
    suggested("bank", "The most unused time that a side may save, such as 1 week, or none")
}

fn effort() -> Opt {
    one_of("effort", "How hard the computer thinks", &Effort::LEVELS.map(|(name, _)| name))
}

fn on_expiry() -> Opt {
    let about = "When time runs out: tell the moderators, pass or forfeit";
    one_of("on_expiry", about, &["tell", "pass", "forfeit"])
}

fn challenge() -> CreateCommand {
    let options = vec![
        suggested("scenario", "What to play").required(true),
        suggested("side", "The side that you take, or random").required(true),
        member("opponent", "Whom you challenge; leave it out for anyone"),
        flag("computer", "Play against the computer"),
        effort(),
        flag("fog", "Double-blind: each side sees only what its troops have seen"),
        deadline(),
        bank(),
        on_expiry(),
        text("email", "For managers of the server: an opponent who plays by email"),
        member("player", "For managers of the server: who takes the side, if not you"),
    ];
    command("challenge", "Start a game", options)
}

fn offer() -> CreateCommand {
    let options = vec![
        suggested("scenario", "What to play").required(true),
        suggested("side", "The side that you take; leave it out for either"),
        flag("fog", "Double-blind: each side sees only what its troops have seen"),
        suggested("deadline", "The time for a turn, such as 36 hours, or none"),
        text("bank", "The most unused time that a side may save, such as 1 week"),
        one_of("on_expiry", "What happens when time runs out", &["tell", "pass", "forfeit"]),
    ];
    command("offer", "Offer a game to anyone here", options)
}

fn club() -> CreateCommand {
    let email = || vec![text("email", "No other player is shown it").required(true)];
    let offer = || vec![number("offer", "Its number in /offers", 99_999).required(true)];
    let by = one_of("by", "For all your games", &["mail", "discord"]).required(true);
    let word = text("word", "From a mail that you asked for; never one from another person");
    let requests = vec![
        subcommand("help", "What the club offers", vec![]),
        subcommand("profile", "See what the club knows of you", vec![]),
        subcommand("members", "List this server's members", vec![]),
        subcommand(
            "name",
            "Choose the name that other players see",
            vec![text("name", "Up to 32 characters").required(true)],
        ),
        subcommand("holiday", "See when no clock will run", vec![]),
        subcommand("moderator", "Write to the moderators in private", vec![words()]),
        subcommand("link", "Add your mail address to this account", email()),
        subcommand("move", "Move all your games to a new mail address", email()),
        subcommand("tell", "Choose where your games tell you", vec![by]),
        subcommand("confirm", "Confirm what you asked for by mail", vec![word.required(true)]),
        subcommand("forget", "Have the club forget you", vec![]),
        subcommand("take", "Take an offer", offer()),
        subcommand("withdraw", "Withdraw your offer", offer()),
    ];
    command("club", "You and the club", requests)
}

fn tournament() -> CreateCommand {
    let name = || suggested("tournament", "Its name").required(true);
    let player = || vec![name(), member("member", "The player").required(true)];
    let plan = vec![
        text("tournament", "Its name").required(true),
        suggested("scenario", "What to play").required(true),
        flag("rounds", "One game at a time for each player, and not all at once"),
        flag("fog", "Double-blind: each side sees only what its troops have seen"),
        suggested("deadline", "The time for a turn, such as 36 hours, or none"),
        text("bank", "The most unused time that a side may save, such as 1 week"),
        one_of("on_expiry", "When time runs out", &["tell", "pass", "forfeit"]),
    ];
    let requests = vec![
        subcommand("list", "List this server's tournaments", vec![]),
        subcommand("show", "See a tournament's table, and your games in it", vec![name()]),
        subcommand("enter", "Sign up", vec![name()]),
        subcommand("withdraw", "Leave it, and lose your games that are not decided", vec![name()]),
        subcommand("archive", "Get every record of a finished tournament", vec![name()]),
        subcommand("new", "For moderators: open one for entries, in this channel", plan),
        subcommand("add", "For moderators: enter a player", player()),
        subcommand("remove", "For moderators: withdraw a player", player()),
        subcommand("start", "For moderators: close the entries, and make the games", vec![name()]),
        subcommand("cancel", "For moderators: remove it, and adjourn its games", vec![name()]),
    ];
    command("tournament", "Round robins in which each pair plays both sides", requests)
}

fn table() -> CreateCommand {
    let die = || number("die", "What the die shows, before any modifier", 6).required(true);
    let march = vec![
        die(),
        one_of("mode", "The kind of march", &["normal", "forced", "rail"]),
        number("units", "Units in the force: -1 for every seven", 999),
        flag("staff", "A Staff marker is spent: +3"),
    ];
    let besieged = flag("besieged", "Besieged in a city that is not a fortress: -1");
    let will = one_of("will", "National Will", &["low", "normal", "high"]);
    let loss = vec![
        number("cf", "Combat factors", 9_999).required(true),
        number("percent", "10, 20, 30, 40 or 50", 50).required(true),
    ];
    let tables = vec![
        subcommand("march", "The March table", march),
        subcommand("supply", "The Supply table", vec![die(), besieged]),
        subcommand("rally", "The Rally table", vec![die(), will]),
        subcommand("will", "The National Will table", vec![die()]),
        subcommand("loss", "The percentage-loss table", loss),
    ];
    command("table", "Look up one of the errata's tables", tables)
}

fn moderate() -> CreateCommand {
    let act = |name: &str, about: &str, options: Vec<Opt>| {
        let reason = text("reason", "Why; it goes into the record and to both players");
        subcommand(name, about, [vec![reason.required(true)], options, vec![game()]].concat())
    };
    let side = || suggested("side", "Which side").required(true);
    let replacement = vec![
        side(),
        member("member", "The new player"),
        text("email", "The new player's address"),
        flag("computer", "The computer takes over"),
        effort(),
    ];
    let time = suggested("time", "Such as 3 days").required(true);
    let line =
        number("line", "The record's line to return to; else before the last orders", 9_999_999);
    let terms = vec![
        deadline(),
        bank(),
        text("grace", "The time from the deadline to the penalty"),
        text("away", "How long each player may be away in all"),
        on_expiry(),
    ];
    let when = text("when", "Such as: from 24 December to 2 January; or off").required(true);
    let acts = vec![
        subcommand("list", "See who is late, and what players have written", vec![]),
        subcommand("tell", "Write to both players of a game", vec![words(), game()]),
        subcommand("announce", "Write to this server's members, in this channel", vec![words()]),
        subcommand("holiday", "Stop the clocks of all this server's games", vec![when]),
        subcommand("review", "See the game, and its latest orders by line", vec![game()]),
        act("pause", "Stop the game and its clock", vec![]),
        act("resume", "End a pause", vec![]),
        act("extend", "Give the side on move more time", vec![time]),
        act("terms", "Change the game's terms of time", terms),
        act("replace", "Give a side to another player", replacement),
        act("rollback", "Return to an earlier position; no die is given back", vec![line]),
        act("forfeit", "End the game as a loss for one side", vec![side()]),
        act("adjourn", "End the game with no result", vec![]),
    ];
    command("moderate", "A moderator's acts", acts)
}

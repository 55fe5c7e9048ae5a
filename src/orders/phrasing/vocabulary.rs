//! Every word that a person's order may use, besides names. Articles are left out of phrases.

use std::collections::HashMap;
use std::sync::LazyLock;

pub const LONGEST_PHRASE: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Move,
    /// A move, or the advance after an attack.
    Advance,
    /// As `Advance`, but never into the enemy's hex.
    Occupy,
    Join,
    Attack,
    Scout,
    Hold,
    Stand,
    Stay,
    Delay,
    /// Of a piece it is `Stay`, and of a player `Done`.
    Pass,
    Done,
    Detach,
    Merge,
    Absorb,
    Build,
    Restore,
    Recall,
    Snipe,
    Unload,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    Forced,
    Rail,
    Normal,
    Staff,
    Advance,
    Alone,
    /// The order is for when the force is attacked.
    Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preposition {
    To,
    From,
    Via,
    With,
    By,
    At,
    On,
    As,
    Or,
    Leaving,
    Versus,
}

/// What parts two clauses or two names, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Break {
    And,
    Comma,
    Then,
    Stop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    Negation,
    Question,
    Condition,
    /// An order that must be written exactly.
    Strict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    /// `plain` is the form of a command, as against "attacks" and "attacking".
    Verb {
        verb: Verb,
        plain: bool,
    },
    Flag(Flag),
    Preposition(Preposition),
    Break(Break),
    Every,
    Others,
    Both,
    Pronoun,
    /// "will" and the like, which before a name would open a question.
    Auxiliary,
    Filler,
    /// A filler that before a name would mean somewhere else: "behind Custoza".
    Bearing,
    Courtesy,
    /// A courtesy that a person's name may follow.
    Greeting,
    Doubt(Doubt),
}

/// The first word of each is also known with "-s" and "-ing".
const VERBS: &[(Verb, &str)] = &[
    (
        Verb::Move,
        "move|mv|mov|march|go|head|proceed|send|bring|shift|redeploy|deploy|relocate|withdraw|retire|\
         retreat|fall back|pull|push|ride|sail|steam|run|rush|hurry|return|travel|walk|gallop|\
         continue|dispatch|despatch|reposition|put|sidestep|step|drop back|slide|swing|press on|\
         set off|set out|make for|make its way|make his way|make their way|cross",
    ),
    (Verb::Advance, "advance|adv"),
    (Verb::Occupy, "occupy|take|seize|enter|garrison"),
    (Verb::Join, "join|rejoin|reinforce|join up with|link up with"),
    (
        Verb::Attack,
        "attack|atk|att|assault|engage|battle|fight|fire|shoot|charge|storm|strike|hit|bombard|\
         shell|volley|open fire|give battle|counterattack|counter attack|combat|target|assail|take shot",
    ),
    (
        Verb::Scout,
        "scout|scout out|reconnoitre|reconnoiter|recon|recce|send scouts|send out scouts",
    ),
    (Verb::Hold, "hold"),
    (Verb::Stand, "stand"),
    (
        Verb::Stay,
        "stay|remain|sit|rest|keep|defend|stay put|sit tight|stand fast|stand pat|stand firm|\
         stand still|stay still|hold fast|hold firm|hold still|hold position|hold its position|\
         hold their position|hold his position|hold positions|hold ground|hold its ground|\
         hold their ground|stand its ground|stand their ground|hold line",
    ),
    (Verb::Delay, "delay|fight delaying action"),
    (Verb::Pass, "pass"),
    (
        Verb::Detach,
        "detach|split|split off|split out|separate|break off|peel off|break out|hive off|spin off",
    ),
    (
        Verb::Merge,
        "merge|combine|attach|fold|add|transfer|amalgamate|consolidate|reattach|unite|assign",
    ),
    (Verb::Absorb, "absorb|take in|incorporate|take over|pick up"),
    (
        Verb::Build,
        "build|dig|dig in|entrench|fortify|build fieldworks|dig fieldworks|place fieldworks|\
         put fieldworks|build works|build earthworks|construct fieldworks|fieldworks",
    ),
    (Verb::Restore, "restore|rally"),
    (Verb::Recall, "recall"),
    (Verb::Snipe, "snipe|pick off"),
    (Verb::Unload, "unload|detrain|disembark"),
];

const DONE: &str = "done|all done|end|eot|end turn|end of turn|ending turn|ends turn|turn end|\
    turn ends|turn over|turn done|turn complete|turn completed|turn finished|turn is over|\
    turn is done|turn is complete|that ends turn|this ends turn|that concludes turn|thats turn|\
    that is turn|thats move|thats go|end move|end of move|end orders|end of orders|\
    orders complete|orders done|finish|finished|finish turn|pass turn|thats it|thats all|\
    that is all|that is it|thatll do|thats everything|thats me done|thats lot|thats all folks|\
    thats it from me|thats all from me|thats it for me|thats all for me|over to you|back to you|\
    your turn|your move|your go|its your turn|its your move|youre up|over and out|all yours|\
    no more orders|no further orders|no other orders|nothing else|nothing more|nothing further";

const PHRASES: &[(Sense, &str)] = &[
    (Sense::Verb { verb: Verb::Done, plain: true }, DONE),
    (Sense::Verb { verb: Verb::Stay, plain: false }, "waits|halts|does nothing"),
    (
        Sense::Flag(Flag::Forced),
        "forced|fm|force march|forced march|force marches|forced marches|force marching|\
         forced marching|forcemarch|forcemarches|at double|on double|double time|forced pace|\
         at forced march|at forced pace|as forced march|on forced march|in forced march",
    ),
    (
        Sense::Flag(Flag::Rail),
        "rail|rails|railroad|railway|by train|via train|on train|take train|takes train|entrain|\
         entrains|rail move|rail moves|rail movement|using train|take railway|takes railway",
    ),
    (
        Sense::Flag(Flag::Normal),
        "normal|normally|normal march|normal pace|at normal pace|normal speed|at normal speed|\
         regular march|ordinary march|road march|by road|on foot",
    ),
    (
        Sense::Flag(Flag::Staff),
        "staff|staffed|staff marker|staff point|staff support|staff bonus|staff chit|\
         staff counter|staff token|1 staff|one staff|one staff marker|1 staff marker|\
         staff attached|staff assigned",
    ),
    (
        Sense::Flag(Flag::Advance),
        "advance after combat|advancing after combat|advances after combat|advance after battle|\
         advance after|advance afterwards|advance in|advances in|advancing in|advance into hex|\
         advance into it|advancing into hex|advances into hex|advance into vacated hex|\
         take ground|takes ground|taking ground|take hex|takes hex|taking hex|take it|takes it|\
         occupy it|occupies it|occupy hex|occupies hex|follow up|follows up|following up|\
         with advance|move in|moves in|moving in",
    ),
    (
        Sense::Flag(Flag::Alone),
        "alone|on his own|by himself|solo|only|leaves his unit and|leaving his unit",
    ),
    (
        Sense::Flag(Flag::Standing),
        "standing|standing order|standing orders|defence|defense|stance|posture|if attacked|\
         when attacked|at all costs|at all cost|at any cost|to last man",
    ),
    (Sense::Preposition(Preposition::To), "to|into|onto|on to|toward|towards|for|as far as|in to"),
    (Sense::Preposition(Preposition::From), "from|out of|of"),
    (
        Sense::Preposition(Preposition::Via),
        "via|through|thru|by way of|passing through|going through|going via",
    ),
    (
        Sense::Preposition(Preposition::With),
        "with|using|use|uses|spend|spends|spending|together with|along with|supported by|led by",
    ),
    (Sense::Preposition(Preposition::By), "by"),
    (Sense::Preposition(Preposition::At), "at|in|@|currently at|now at"),
    (Sense::Preposition(Preposition::On), "on|upon"),
    (
        Sense::Preposition(Preposition::As),
        "as|called|named|call it|name it|calling it|to form|forming",
    ),
    (Sense::Preposition(Preposition::Or), "or|else|or else|otherwise"),
    (
        Sense::Preposition(Preposition::Leaving),
        "drop|drops|dropping|drop off|drops off|dropping off|leave|leaves|leaving|detaching",
    ),
    (Sense::Preposition(Preposition::Versus), "vs|v|versus|against|x|×"),
    (Sense::Break(Break::And), "and|plus|while|meanwhile"),
    (Sense::Break(Break::Then), "then|after that|afterwards|finally|lastly|thence|and on"),
    (Sense::Every, "all|everything|everyone|everybody|every|whole|entire|all of"),
    (
        Sense::Others,
        "everything else|everyone else|everybody else|all else|all others|others|rest of army|\
         all other forces|all other units|other forces|other units|all rest|remaining forces|\
         remaining units|remainder|all remaining forces|all remaining units",
    ),
    (Sense::Both, "both|together|jointly|each"),
    (Sense::Pronoun, "it|him|he|them|they|which|who"),
    (
        Sense::Auxiliary,
        "will|shall|is|are|must|is to|are to|is going to|are going to|is ordered to|are ordered to",
    ),
    (
        Sense::Filler,
        "ill|im|we|well|were going to|i will|i shall|i am|we will|we shall|we are|lets|let us|let|\
         id like|id like to|i would like|i would like to|i want|i want to|im going to|\
         i am going to|we are going to|have|order|orders|now|also|too|as well|just|first of all|\
         firstly|back|up|down|forward|forwards|straight|directly|immediately|hex|hexes|\
         this turn|for this turn|for turn|in place|where it is|where they are|where he is|make|\
         makes|launch|launches|conduct|conducts|set|its|his|their|available|from there|from here",
    ),
    (
        Sense::Bearing,
        "behind|off|out|over|ahead|there|here|north|south|east|west|northeast|northwest|\
         southeast|southwest|across river|over river|on way|en route|along way|in support|\
         next to him|next to it|next to them|in front of him|in front of it|in front of them",
    ),
    (
        Sense::Courtesy,
        "could you please|can you please|would you please|please|pls|plz|kindly|ok|okay|alright|all right|here goes|here we go|fingers crossed|\
         wish me luck|have fun|gl|glhf|avanti|viva litalia|here are orders|heres move|\
         here is move|heres turn|orders follow|orders are|orders as follows|orders are as follows|\
         sent from iphone|sent from ipad|sent from phone|nice move|good move|well played|👍|🙂|😀|😊|😉|🤞|🙏",
    ),
    (
        Sense::Greeting,
        "hi|hello|hey|dear|ciao|good morning|good evening|good afternoon|morning|evening|thanks|\
         thank you|many thanks|thanks lot|thx|ta|ty|grazie|cheers|regards|best regards|\
         kind regards|best|best wishes|all best|good luck|best of luck",
    ),
    (
        Sense::Doubt(Doubt::Negation),
        "no|not|dont|do not|doesnt|does not|wont|cant|cannot|shouldnt|never|without|nobody|none|\
         neither|nor|cancel|scratch|ignore|disregard|forget|except|instead|but|take back|\
         hold off|call off|abort|stop|avoid|skip",
    ),
    (
        Sense::Doubt(Doubt::Question),
        "?|¿|should|do i|do we|does|did|is it|is there|must i|am i|are we|shall i|shall we|can|can i|could|would|may|might|maybe|perhaps|possibly|\
         probably|what|how|why|where|whether|i wish|i think|thinking|considering|suppose",
    ),
    (
        Sense::Doubt(Doubt::Condition),
        "if|unless|when|once|until|provided|providing|assuming|in case|as long as|depending|\
         next turn|later|tomorrow|yet|last turn|only if",
    ),
    (Sense::Doubt(Doubt::Strict), "resign|resigns|surrender|concede|draw|undo"),
];

/// An advance is made only after a victory, so to say so is no condition.
const IF_IT_WINS: &str = "if successful|if victorious|if possible|if able|if it wins|if we win|if he wins|\
    if i win|if they win|if they retreat|if it retreats|if he retreats|if vacated|if its vacated|if cleared|\
    if it can|on success|on victory|on win";

/// As in "into the orchard at e4".
const GROUND: &str = "beach bridge farm hill homestead orchard town village wall wood woods";

static SENSES: LazyLock<HashMap<String, Sense>> = LazyLock::new(|| {
    let mut senses = HashMap::new();
    for &(verb, phrases) in VERBS {
        for phrase in phrases.split('|') {
            let (word, rest) = phrase.split_at(phrase.find(' ').unwrap_or(phrase.len()));
            for form in inflections(word) {
                senses.insert(format!("{form}{rest}"), Sense::Verb { verb, plain: false });
            }
            senses.insert(phrase.to_owned(), Sense::Verb { verb, plain: true });
        }
    }
    for &(sense, phrases) in PHRASES {
        senses.extend(phrases.split('|').map(|phrase| (phrase.to_owned(), sense)));
    }
    for ground in GROUND.split(' ') {
        senses.extend(["at", "on", "in"].map(|at| (format!("{ground} {at}"), Sense::Filler)));
    }
    for advance in ["advance", "advances", "advancing", "take ground", "taking ground"] {
        let phrases = IF_IT_WINS.split('|').map(|wins| format!("{advance} {wins}"));
        senses.extend(phrases.map(|phrase| (phrase, Sense::Flag(Flag::Advance))));
    }
    senses
});

fn inflections(word: &str) -> [String; 2] {
    let doubled = ["run", "put", "sit", "dig", "hit", "split", "step", "set", "drop", "spin"];
    let third_person = match word.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o']))
    {
        Some(stem) => format!("{stem}ies"),
        None if word.ends_with(['s', 'h', 'o']) => format!("{word}es"),
        None => format!("{word}s"),
    };
    let participle = match word.strip_suffix('e') {
        Some(stem) => format!("{stem}ing"),
        None if doubled.contains(&word) => format!("{word}{}ing", &word[word.len() - 1..]),
        None => format!("{word}ing"),
    };
    [third_person, participle]
}

pub fn sense(phrase: &str) -> Option<Sense> {
    SENSES.get(phrase).copied()
}

/// The words for which a slip is worth naming.
pub fn common_words() -> impl Iterator<Item = &'static str> {
    "march move attack attacks holds detach merge forced staff advance via from with done"
        .split(' ')
}

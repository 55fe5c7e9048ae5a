//! The rules page, and what `rules TOPIC` makes of it.

use super::{CROWDED, read, second_edition};
use crate::report::{plain, topic};
use crate::rules::Description;
use crate::rules::operational::Operational;
use regex::Regex;
use serde_json::json;

#[test]
fn each_number_on_the_page_is_the_default_of_its_edition() {
    let (second, first) = Operational::MANUAL.split_once("## The first edition").unwrap();
    let number = Regex::new(r#"<var title="(.+?)">(.+?)</var>"#).unwrap();
    for (part, file) in [(second, second_edition()), (first, CROWDED.to_owned())] {
        let file = file.replace("siege.hits_on = 4", "").replace("supply.range = 3", "");
        let house = json!(read(&file).unwrap().edition);
        assert_eq!(number.find_iter(part).count(), part.matches("<var").count());
        for (_, [key, shown]) in number.captures_iter(part).map(|it| it.extract()) {
            let default = house.pointer(&format!("/{}", key.replace('.', "/")));
            assert_eq!(default, Some(&json!(shown.parse::<i64>().unwrap())), "{key}");
        }
    }
}

#[test]
fn a_topic_is_told_with_the_edition_and_the_numbers_of_the_game() {
    let told = |file: &str, asked| {
        let file =
            file.replace("[house]", "[house]\nbattle.most_from_hex = 77\nmarch.cavalry = 19");
        plain(&topic(&read(&file).unwrap().manual(), asked).unwrap(), 10_000)
    };
    let [first, second] = [CROWDED, &second_edition()].map(|file| told(file, "battle"));
    assert!(first.contains(" 77 ") && first.contains("fire") && !first.contains("3:2"), "{first}");
    assert!(second.contains(" 77 ") && second.contains("3:2"), "{second}");
    let [first, second] = [CROWDED, &second_edition()].map(|file| told(file, "march"));
    assert!(!first.contains("tired") && first.contains("drop"), "{first}");
    assert!(second.contains("fewer than 5 CFs"), "{second}");
    assert!(told(CROWDED, "pieces").contains("cavalry 19"));
}

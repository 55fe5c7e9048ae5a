use crate::bot::Bot;

#[test]
fn the_demo_plays_and_verifies_whatever_the_settings_and_whatever_it_left_before() {
    let mut bot = Bot::new();
    bot.set("these settings are broken");
    std::fs::create_dir(bot.path("out")).unwrap();
    for name in ["999-to-austrian.eml", "record.jsonl", "my-own.eml"] {
        std::fs::write(bot.path("out").join(name), "left from before").unwrap();
    }

    let told = bot.run("demo --out out", "").ok().out;

    assert!(!bot.path("games.db").exists());
    assert!(bot.path("out/my-own.eml").exists() && !bot.path("out/999-to-austrian.eml").exists());
    let named: Vec<_> = told.split_whitespace().filter(|word| word.starts_with("out/")).collect();
    assert!(named.iter().all(|file| bot.path(file).exists()), "{told}");
    assert!(named.iter().any(|file| file.ends_with(".png")), "{told}");
    assert!(told.contains("a preview") && told.contains("a refusal"), "{told}");
    bot.set("");
    for record in ["out/record.jsonl", "out/calatafimi/record.jsonl", "out/witnessed/record.jsonl"]
    {
        let verdict = bot.run(&format!("verify {record} --json"), "").ok().json();
        assert!(verdict["throws"].as_u64() > Some(0) && verdict["result"].is_object(), "{verdict}");
        assert_eq!(verdict["witness"].is_object(), record.contains("witnessed"));
    }
}

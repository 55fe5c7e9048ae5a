fn main() -> std::process::ExitCode {
    risorgimento::run()
}

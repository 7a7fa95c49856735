//! Plays one game, across any break in the connection. The moves come from decide.rs.

mod connect;
mod decide;
mod trust;

#[allow(dead_code, clippy::all)]
mod pb {
    tonic::include_proto!("elf.v1");
}

use std::{process::ExitCode, time::Duration};

use connect::{NO_GAME_SERVER, advice, connect, setting};
use pb::game_service_client::GameServiceClient;
use tonic::{Code, Status, transport::Channel};

const RETRY_DELAY: Duration = Duration::from_millis(500);
/// In a row: five minutes.
const MAX_FAILURES: u32 = 600;
/// Signs of a wrong server in a row. A right one that restarts gives a few.
const MAX_DOUBTS: u32 = 8;
/// What gRPC reports when a connection breaks.
const BROKEN: [Code; 5] = [
    Code::Unavailable,
    Code::Cancelled,
    Code::DeadlineExceeded,
    Code::Internal,
    Code::Unknown,
];

struct Bot {
    server: GameServiceClient<Channel>,
    join: pb::JoinTableRequest,
    token: String,
    events: Vec<pb::Event>,
    events_check: u32,
    answer: pb::ActRequest,
    failures: u32,
    doubts: u32,
}

impl Bot {
    fn new(channel: Channel) -> Self {
        Self {
            server: GameServiceClient::new(channel),
            join: pb::JoinTableRequest {
                table: setting("ELF_TABLE", ""),
                name: setting("ELF_NAME", "rust-bot"),
                password: setting("ELF_PASSWORD", ""),
                ready: true,
                bot: true,
                request_id: uuid::Uuid::new_v4().to_string(), // With it, a resend gets the same seat.
                ..Default::default()
            },
            token: String::new(),
            events: Vec::new(),
            events_check: 0,
            answer: pb::ActRequest::default(),
            failures: 0,
            doubts: 0,
        }
    }

    /// Tries until the game is over, and returns our seat and the result.
    async fn play(&mut self) -> Result<(i32, pb::Result), Status> {
        loop {
            let error = match self.follow().await {
                Ok(end) => return Ok(end),
                Err(error) => error,
            };
            self.failures += 1;
            let remedy = advice(&error).filter(|_| self.token.is_empty());
            self.doubts = remedy.map_or(0, |_| self.doubts + 1);
            if let Some(remedy) = remedy {
                // Next time, a web server may hang up before we have read its answer.
                if self.doubts > MAX_DOUBTS || remedy == NO_GAME_SERVER {
                    return Err(Status::unavailable(remedy));
                }
            } else if error.code() == Code::InvalidArgument && !self.events.is_empty() {
                // After a restore or a power cut, what we know may be void.
                eprintln!("The server has gone back in time. Starting afresh.");
                (self.events, self.events_check, self.answer) = Default::default();
            } else if !BROKEN.contains(&error.code()) || self.failures > MAX_FAILURES {
                return Err(error);
            } else if self.failures == 1 {
                eprintln!("No connection, trying again: {}", error.message());
            }
            tokio::time::sleep(RETRY_DELAY).await;
        }
    }

    /// Joins, or resumes where the last stream broke, and answers each prompt.
    async fn follow(&mut self) -> Result<(i32, pb::Result), Status> {
        if self.token.is_empty() {
            let joined = self.server.join_table(self.join.clone()).await?;
            self.token = joined.into_inner().token;
        }
        #[allow(clippy::needless_update)] // So it still compiles when the schema grows.
        let watch = pb::WatchRequest {
            token: self.token.clone(),
            after_event: self.events.len() as i32,
            events_check: self.events_check,
            only_prompts: true,
            ..Default::default()
        };
        let mut stream = self.server.watch(watch).await?.into_inner();
        while let Some(response) = stream.message().await? {
            self.failures = 0;
            self.events.extend(response.events);
            self.events_check = response.events_check;
            let mut view = response.view.unwrap_or_default();
            if let Some(result) = view.result.take() {
                return Ok((view.seat(), result));
            }
            let Some(prompt) = &view.prompt else { continue };
            // The same prompt again means that our answer was lost: resend it.
            if prompt.id != self.answer.prompt_id {
                self.answer = pb::ActRequest {
                    token: self.token.clone(),
                    prompt_id: prompt.id,
                    r#move: decide::decide(&view, &self.events).or(prompt.default_move.clone()),
                };
            }
            self.act(prompt).await?;
        }
        Err(Status::unavailable("The stream ended before the game."))
    }

    async fn act(&mut self, prompt: &pb::Prompt) -> Result<(), Status> {
        let mut outcome = self.server.act(self.answer.clone()).await;
        if let Err(error) = &outcome
            && error.code() == Code::InvalidArgument
        {
            eprintln!("Illegal move, playing the default: {}", error.message());
            self.answer.r#move = prompt.default_move.clone();
            outcome = self.server.act(self.answer.clone()).await;
        }
        match outcome {
            Err(error) if error.code() != Code::FailedPrecondition => Err(error),
            _ => Ok(()), // Accepted, or too late.
        }
    }
}

#[tokio::main]
async fn main() -> ExitCode {
    let address = setting("ELF_ADDRESS", "localhost:50051");
    let game = async {
        let end = Bot::new(connect(&address)?).play().await;
        end.map_err(|error| format!("{address}: {}", error.message()))
    };
    match game.await {
        Ok((seat, result)) => {
            let won = result.winners.contains(&seat);
            let outcome = if won { "Won" } else { "Lost" };
            let error = result.errors[seat as usize];
            println!("{outcome} with an error of {error}.");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

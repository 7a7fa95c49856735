//! Opens the channel, with TLS if the environment asks for it, and knows a wrong kind of server.

use std::{env, time::Duration};

use tonic::transport::{Channel, ClientTlsConfig};
use tonic::{Code, Status};

use crate::trust::Trust;

const CALL_TIMEOUT: Duration = Duration::from_secs(20);
pub const NO_GAME_SERVER: &str =
    "It is no game server, so use the port of elf-server in ELF_ADDRESS.";

pub fn connect(address: &str) -> Result<Channel, String> {
    let scheme = if uses_tls() { "https" } else { "http" };
    let mut endpoint = Channel::from_shared(format!("{scheme}://{address}"))
        .map_err(|_| format!("{address}: ELF_ADDRESS must be HOST:PORT."))?
        .connect_timeout(CALL_TIMEOUT)
        .timeout(CALL_TIMEOUT) // Until the answer begins, so it does not end a stream.
        .http2_keep_alive_interval(Duration::from_secs(10)) // Notice a dead link in 15 seconds.
        .keep_alive_timeout(Duration::from_secs(5));
    if uses_tls() {
        let host = endpoint.uri().host().unwrap_or_default();
        let tls = ClientTlsConfig::new().domain_name(host.trim_matches(['[', ']']));
        let ca = setting("ELF_TLS_CA", "");
        endpoint = if ca.is_empty() {
            endpoint.tls_config(tls.with_native_roots())
        } else {
            let trust = Trust::read(&ca).map_err(|_| {
                format!("{ca}: No certificate can be read there, so set ELF_TLS_CA to a PEM file.")
            })?;
            endpoint.tls_config_with_verifier(tls, trust)
        }
        .map_err(|error| format!("{address}: TLS cannot be set up: {error:?}"))?;
    }
    Ok(endpoint.connect_lazy())
}

/// What to change, if a failed join looks like the wrong server. gRPC tells only in prose.
pub fn advice(error: &Status) -> Option<&'static str> {
    let text = format!("{error:?}"); // With all its causes.
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
    let web = says(&["FRAME_SIZE", "H2NotNegotiated", "NoApplicationProtocol"])
        || says(&["status code 40", "status: 40", "status: 200"]); // Not a proxy's 502.
    let hangs_up = says(&["InvalidMessage", "UnexpectedEof", "connection closed"])
        || says(&["ConnectionReset", "BrokenPipe"]);
    Some(if says(&["NotValidForName"]) {
        "Its certificate is for another name, so use that name in ELF_ADDRESS."
    } else if says(&["InvalidCertificate"]) {
        "Its certificate is unknown or expired, so set ELF_TLS_CA to a valid one from its host."
    } else if web || error.code() == Code::Unimplemented {
        NO_GAME_SERVER
    } else if !hangs_up {
        return None;
    } else if uses_tls() {
        "It does not answer in TLS, so unset ELF_TLS and ELF_TLS_CA, or check the port."
    } else {
        "It hangs up as a TLS server would, so set ELF_TLS=1 or ELF_TLS_CA, or check the port."
    })
}

fn uses_tls() -> bool {
    !setting("ELF_TLS_CA", "").is_empty() || setting("ELF_TLS", "0") != "0"
}

pub fn setting(name: &str, default: &str) -> String {
    env::var(name)
        .ok()
        .filter(|value| !value.is_empty())
        .unwrap_or(default.into())
}

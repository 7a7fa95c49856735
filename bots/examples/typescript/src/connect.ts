// Opens the channel, with TLS if the environment asks for it, and knows a wrong kind of server.

import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import { checkServerIdentity, createSecureContext } from "node:tls";
import { type ChannelCredentials, credentials, type ServiceError, status } from "@grpc/grpc-js";
import { GameServiceClient } from "../generated/elf/v1/service.js";

export const address = process.env.ELF_ADDRESS || "localhost:50051";
const host = address.replace(/:\d+$|[[\]]/g, "");
const ca = process.env.ELF_TLS_CA || "";
const tls = ca !== "" || (process.env.ELF_TLS || "0") !== "0";

export function connect(): GameServiceClient {
  return new GameServiceClient(address, security(), {
    // Notice a dead link in 15 seconds, and find a server soon after it is back.
    "grpc.keepalive_time_ms": 10_000,
    "grpc.keepalive_timeout_ms": 5_000,
    "grpc.max_reconnect_backoff_ms": 2_000,
    "grpc.enable_http_proxy": 0,
    // gRPC would greet an IP address as a server's name, which Node.js objects to.
    ...(tls && isIP(host) ? { "grpc.ssl_target_name_override": "ip.invalid" } : {}),
    "grpc.default_authority": address,
  });
}

function security(): ChannelCredentials {
  if (!tls) return credentials.createInsecure();
  const context = createSecureContext(ca ? { ca: readCa(), allowPartialTrustChain: true } : {});
  return credentials.createFromSecureContext(context, {
    checkServerIdentity: (_, certificate) => checkServerIdentity(host, certificate),
  });
}

function readCa(): string {
  try {
    const pem = readFileSync(ca, "utf8");
    new X509Certificate(pem); // gRPC would take any bytes, and fail later.
    return pem;
  } catch {
    console.error(`${ca}: No certificate can be read there, so set ELF_TLS_CA to a PEM file.`);
    process.exit(1);
  }
}

/** What to change, if a failed join looks like the wrong server. gRPC tells only in prose. */
export function advice({ code, details }: ServiceError): string {
  const says = (...phrases: string[]) => phrases.some((phrase) => details.includes(phrase));
  const foreign = [status.UNIMPLEMENTED, status.UNKNOWN, status.INTERNAL];
  if (says("certificate's altnames")) {
    return "Its certificate is for another name, so use that name in ELF_ADDRESS.";
  }
  if (says(" certificate", "certificate ")) {
    return "Its certificate is unknown or expired, so set ELF_TLS_CA to a valid one from its host.";
  }
  if (
    foreign.includes(code) ||
    says("Protocol error", "larger than max", "no application protocol")
  ) {
    return "It is no game server, so use the port of elf-server in ELF_ADDRESS.";
  }
  if (!says("SSL routines", "before secure TLS", "Failed to connect", "ECONNRESET", "EPIPE"))
    return "";
  return tls
    ? "It does not answer in TLS, so unset ELF_TLS and ELF_TLS_CA, or check the port."
    : "It hangs up as a TLS server would, so set ELF_TLS=1 or ELF_TLS_CA, or check the port.";
}

package bot;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.Status.Code;
import io.grpc.TlsChannelCredentials;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateFactory;
import java.security.cert.CertificateNotYetValidException;
import java.security.cert.X509Certificate;
import java.util.Set;
import java.util.stream.Stream;

/** Opens the channel, with TLS if the environment asks for it, and knows a wrong kind of server. */
final class Connect {
  static final String ADDRESS = setting("ELF_ADDRESS", "localhost:50051");
  private static final String CA = setting("ELF_TLS_CA", "");
  private static final boolean TLS = !CA.isEmpty() || !setting("ELF_TLS", "0").equals("0");
  private static final String UNTRUSTED =
      "Its certificate is unknown or expired, so set ELF_TLS_CA to a valid one from its host.";

  private Connect() {}

  static ManagedChannel connect() {
    return Grpc.newChannelBuilder(ADDRESS, security())
        .keepAliveTime(10, SECONDS) // Notice a dead link in 15 seconds.
        .keepAliveTimeout(5, SECONDS)
        .build();
  }

  private static ChannelCredentials security() {
    var tls = TlsChannelCredentials.newBuilder();
    if (!CA.isEmpty()) {
      try (var file = new FileInputStream(CA)) {
        var first = CertificateFactory.getInstance("X.509").generateCertificate(file);
        ((X509Certificate) first).checkValidity(); // Java skips that for one that it trusts.
        tls.trustManager(new File(CA));
      } catch (CertificateExpiredException | CertificateNotYetValidException error) {
        System.err.println(ADDRESS + ": " + UNTRUSTED);
        System.exit(1);
      } catch (IOException | CertificateException error) {
        System.err.println(
            CA + ": No certificate can be read there, so set ELF_TLS_CA to a PEM file.");
        System.exit(1);
      }
    }
    return TLS ? tls.build() : InsecureChannelCredentials.create();
  }

  /** What to change, if a failed join looks like the wrong server. gRPC tells only in prose. */
  static String advice(Status status) {
    if (says(status, "No subject alternative", "No name matching")) {
      return "Its certificate is for another name, so use that name in ELF_ADDRESS.";
    }
    if (says(status, "ValidatorException", "security.cert.")) {
      return UNTRUSTED;
    }
    if (Set.of(Code.UNIMPLEMENTED, Code.UNKNOWN, Code.INTERNAL).contains(status.getCode())
        || says(status, "ALPN")) {
      return "It is no game server, so use the port of elf-server in ELF_ADDRESS.";
    }
    if (!says(
        status,
        "SslRecord",
        "SSLHandshake",
        "Network closed",
        "ClosedChannel",
        "Connection reset",
        "Broken pipe")) {
      return "";
    }
    return TLS
        ? "It does not answer in TLS, so unset ELF_TLS and ELF_TLS_CA, or check the port."
        : "It hangs up as a TLS server would, so set ELF_TLS=1 or ELF_TLS_CA, or check the port.";
  }

  private static boolean says(Status status, String... phrases) {
    return Stream.of(phrases).anyMatch(status.toString()::contains); // With all its causes.
  }

  static String setting(String name, String fallback) {
    String value = System.getenv(name);
    return value == null || value.isEmpty() ? fallback : value;
  }
}

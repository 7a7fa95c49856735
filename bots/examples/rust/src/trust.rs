//! Trusts the certificates in one file, as authorities or as the server's own. rustls alone does
//! only the first, and so refuses what `openssl req -x509` makes.

use std::{error::Error, sync::Arc};

use rustls::Error::InvalidCertificate;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject};
use rustls::{CertificateError, DigitallySignedStruct, RootCertStore, SignatureScheme};

#[derive(Debug)]
pub struct Trust {
    certificates: Vec<CertificateDer<'static>>,
    usual: Arc<WebPkiServerVerifier>,
}

impl Trust {
    pub fn read(file: &str) -> Result<Arc<Self>, Box<dyn Error>> {
        let certificates: Vec<_> =
            CertificateDer::pem_file_iter(file)?.collect::<Result<_, _>>()?;
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(certificates.clone());
        #[allow(deprecated)] // It has no post-quantum algorithms, but it is what tonic uses here.
        let ring = rustls::crypto::ring::default_provider();
        let usual = WebPkiServerVerifier::builder_with_provider(roots.into(), ring.into());
        Ok(Arc::new(Self {
            certificates,
            usual: usual.build()?,
        }))
    }
}

/// rustls checks the dates before it gives these errors, and the name after.
fn lacks_issuer(why: &CertificateError) -> bool {
    match why {
        CertificateError::Other(other) => {
            other.0.downcast_ref() == Some(&webpki::Error::CaUsedAsEndEntity)
        }
        _ => *why == CertificateError::UnknownIssuer,
    }
}

impl ServerCertVerifier for Trust {
    fn verify_server_cert(
        &self,
        shown: &CertificateDer,
        chain: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        match self.usual.verify_server_cert(shown, chain, name, ocsp, now) {
            Err(InvalidCertificate(why))
                if self.certificates.contains(shown) && lacks_issuer(&why) =>
            {
                verify_server_name(&shown.try_into()?, name)?;
                Ok(ServerCertVerified::assertion())
            }
            verdict => verdict,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        shown: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.usual.verify_tls12_signature(message, shown, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        shown: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.usual.verify_tls13_signature(message, shown, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.usual.supported_verify_schemes()
    }
}

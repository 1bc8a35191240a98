//! Serving the finished book to a browser on this machine.

use std::fs::File;
use std::net::Ipv4Addr;
use std::path::Path;

use anyhow::{Result, anyhow};
use tiny_http::{Header, Response, Server};

pub fn serve(book: &Path, port: u16) -> Result<()> {
    let server = Server::http((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        anyhow!("cannot serve on port {port} ({error}); choose another with --port")
    })?;
    eprintln!("Read it at http://{}/ and press Ctrl-C to stop.", server.server_addr());
    for request in server.incoming_requests() {
        let page = request.url().split('?').next().unwrap_or_default().trim_start_matches('/');
        let path = book.join(if page.is_empty() { "index.html" } else { page });
        let kind = mime_guess::from_path(&path).first_or_octet_stream();
        let header =
            Header::from_bytes("Content-Type", kind.as_ref()).expect("media types are ASCII");
        let sent = match File::open(&path) {
            Ok(file) if path.is_file() && !page.contains("..") => {
                request.respond(Response::from_file(file).with_header(header))
            }
            _ => request.respond(Response::from_string("No such page.").with_status_code(404)),
        };
        sent.unwrap_or_else(|error| eprintln!("{error}"));
    }
    Ok(())
}

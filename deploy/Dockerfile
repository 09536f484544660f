# From the repository's root: docker build --file deploy/Dockerfile --tag lambeer-server .

FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    cargo build --locked --release --package lambeer-server --package lambeer-loadtest \
    && install target/release/lambeer-server target/release/lambeer-loadtest /usr/local/bin/

FROM debian:bookworm-slim
RUN groupadd --gid 10001 lambeer \
    && useradd --uid 10001 --gid 10001 --no-create-home --shell /usr/sbin/nologin lambeer \
    && install --directory --owner 10001 --group 10001 --mode 700 /lambeer-data
# Webhooks need these in order to trust an HTTPS server.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /usr/local/bin/lambeer-server /usr/local/bin/lambeer-loadtest /usr/local/bin/
USER 10001:10001
# From here the default data directory is the volume, so no subcommand needs --data-dir.
WORKDIR /
VOLUME /lambeer-data
EXPOSE 7777/udp 27015/udp
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["lambeer-server", "health"]
ENTRYPOINT ["lambeer-server"]

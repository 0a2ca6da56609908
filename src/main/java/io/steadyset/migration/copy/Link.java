package io.steadyset.migration.copy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import io.quarkus.runtime.ImageMode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.steadyset.api.CopyReport;
import io.steadyset.api.Peer;
import io.steadyset.model.Json;
import io.steadyset.model.KeyPairs;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.TCPSSLOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;

/**
 * What the two Jobs of a move to another node share: HTTPS, with TLS 1.3 and a certificate on both sides. Each Job makes a key that
 * never leaves its memory, and trusts only the other's certificate, which the operator passes on.
 */
final class Link implements AutoCloseable {
    static final ObjectMapper CBOR = CBORMapper.builder()
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .build();
    /** The answer to a request that takes longer is "ask again", so that silence always means a cut. */
    static final Duration ANSWER_WITHIN = Duration.ofSeconds(5);

    static final int ASK_AGAIN = 202;
    static final int FAILED = 409;
    static final String END = "/end";
    private static final Duration KEY_LIFE = Duration.ofDays(365);

    final Vertx vertx = Vertx.vertx(new VertxOptions()
            .setEventLoopPoolSize(2)
            .setFileSystemOptions(
                    new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false)));
    private final KeyPairs.Pair keys = KeyPairs.create("copy", Instant.now(), KEY_LIFE);

    @RegisterForReflection
    record Failed(CopyReport.Fault fault, String detail) {}

    String certificate() {
        return keys.certificate();
    }

    /** Waits until the kubelet has written what the operator says of the other Job. */
    static Peer awaitPeer(Path file) throws IOException {
        while (true) {
            String text = Files.exists(file) ? Files.readString(file) : "";
            if (!text.isEmpty()) return Json.MAPPER.readValue(text, Peer.class);
            Workers.pause(20);
        }
    }

    void secure(TCPSSLOptions options, Peer peer) {
        // The binary assumes no instructions for AES, and without them ChaCha20 is four times as fast.
        if (ImageMode.current().isNativeImage()) options.addEnabledCipherSuite("TLS_CHACHA20_POLY1305_SHA256");
        options.setSsl(true)
                .setEnabledSecureTransportProtocols(Set.of("TLSv1.3"))
                .setKeyCertOptions(new PemKeyCertOptions()
                        .setCertValue(Buffer.buffer(keys.certificate()))
                        .setKeyValue(Buffer.buffer(keys.key())))
                .setTrustOptions(new PemTrustOptions().addCertValue(Buffer.buffer(peer.certificate())));
    }

    @Override
    public void close() {
        vertx.close();
    }
}

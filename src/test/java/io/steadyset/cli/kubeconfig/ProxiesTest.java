package io.steadyset.cli.kubeconfig;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxiesTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "api.example | | true",
                "api.example | * | false",
                "api.example | a, example | false",
                "api.example | .api.example | true",
                "x.api.example | *.api.example | false",
                "myapi.example | api.example | true",
                "api.example:6443 | api.example:6443 | false",
                "api.example | api.example:6443 | true",
                "192.0.2.9 | 192.0.2.0/28 | false",
                "192.0.2.19 | 192.0.2.0/28 | true",
                "[2001:db8::1] | 2001:db8::/32 | false",
                "127.0.0.1 | | false"
            })
    void readsNoProxyAsGoDoes(String server, String exceptions, boolean proxied) {
        assertThat(Proxies.forServer(
                        URI.create("https://" + server),
                        Map.of("HTTPS_PROXY", "proxy.example:3128", "no_proxy", exceptions == null ? "" : exceptions)))
                .isEqualTo(proxied ? "http://proxy.example:3128" : null);
    }
}

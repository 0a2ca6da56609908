/** Reading from and writing to the API server, for every capability alike. */
@NullMarked
package io.steadyset.kube;

import org.jspecify.annotations.NullMarked;

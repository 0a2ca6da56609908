/** The public contract: each kind's spec and status, and the keys that go on other objects. */
@NullMarked
package io.steadyset.api;

import org.jspecify.annotations.NullMarked;

import { calcPrice, waitForUpdate } from "@pydantic/genai-prices";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { calendar, isTimeZone } from "../../src/usage/days";
import { listPrices } from "../../src/usage/list-price";
import { hashId, SeenIds } from "../../src/usage/seen";
import type { PricedRequest } from "../../src/usage/totals";

const NOW = Date.parse("2027-01-02T12:00:00Z");
const priceOf = (fields: Partial<PricedRequest>): number | null =>
  listPrices()({ atMs: NOW, model: null, input: 0, output: 0, cacheRead: 0, cacheWrite: 0, ...fields });

describe("list prices", () => {
  it("equal the package's own, for any model, time, size and tier", async () => {
    // With no updater set up, this is the bundled table.
    const providers = (await waitForUpdate()) ?? [];
    const models = providers.flatMap(({ id, models }) => models.map((model) => ({ provider: id, model })));
    const changing = models.filter(({ model }) => /constraint|tiers/.test(JSON.stringify(model)));
    const tokens = fc.nat(150_000);
    const requests = fc.record({
      listed: fc.oneof(fc.constantFrom(...models), fc.constantFrom(...changing)),
      atMs: fc.integer({ min: NOW - 700 * 86_400_000, max: NOW }),
      serviceTier: fc.constantFrom(null, "priority", "flex"),
      counts: fc.tuple(tokens, tokens, tokens, tokens, tokens),
    });
    const price = listPrices();
    fc.assert(
      fc.property(requests, ({ listed: { provider, model }, atMs, serviceTier, counts }) => {
        const [input, output, cacheRead, forMinutes, cacheWriteHour] = counts;
        const cacheWrite = forMinutes + cacheWriteHour;
        const usage = {
          input_tokens: input + cacheRead + cacheWrite,
          output_tokens: output,
          cache_read_tokens: cacheRead,
          cache_write_tokens: cacheWrite,
          cache_write_1h_tokens: cacheWriteHour,
        };
        const priceContext: Record<string, string> = serviceTier ? { service_tier: serviceTier } : {};
        const expected = calcPrice(usage, model.id, { providerId: provider, timestamp: new Date(atMs), priceContext });
        fc.pre(expected !== null);
        const request = {
          atMs,
          model: model.id,
          provider,
          serviceTier,
          input,
          output,
          cacheRead,
          cacheWrite,
        };
        expect(price({ ...request, cacheWriteHour })).toBeCloseTo(expected?.total_price ?? Number.NaN, 9);
      }),
      { seed: 14, numRuns: 3000 },
    );
  });

  it("charge a long request's tier on all of its tokens, but not a total of short ones", () => {
    const long = { model: "claude-sonnet-4-5", input: 1000, cacheRead: 299_000 };
    expect(priceOf(long)).toBeCloseTo(0.006 + 0.1794, 9);
    expect(priceOf({ ...long, count: 3 })).toBeCloseTo(0.003 + 0.0897, 9);
  });

  it("charge more for a cache that lasts an hour", () => {
    expect(priceOf({ model: "claude-opus-4-5", cacheWrite: 1e5, cacheWriteHour: 4e4 })).toBeCloseTo(0.375 + 0.4, 9);
  });

  it.each([
    ["claude-opus-4-5", "my-proxy", 2.5],
    ["anthropic/claude-opus-4-5", null, 2.5],
    ["global.anthropic.claude-opus-4-5-20251101-v1:0", null, 2.5],
    ["house-model", "anthropic", null],
  ])("of %s from %s", (model, provider, dollars) => {
    expect(priceOf({ model, provider, output: 1e5 })).toBe(dollars);
  });
});

describe("days", () => {
  it.each([
    ["Asia/Kathmandu", "2026-03-01T18:14:59Z", "2026-03-01"],
    ["Asia/Kathmandu", "2026-03-01T18:15:00Z", "2026-03-02"],
    ["America/New_York", "2026-03-08T04:59:59Z", "2026-03-07"],
    ["America/New_York", "2026-03-09T03:59:59Z", "2026-03-08"],
    ["America/New_York", "2026-03-09T04:00:00Z", "2026-03-09"],
    ["America/New_York", "2026-11-02T04:59:59Z", "2026-11-01"],
    ["America/Santiago", "2026-04-05T03:30:00Z", "2026-04-04"],
  ])("in %s, %s is on %s", (zone, time, day) => {
    const dayOf = calendar(zone);
    for (let minutes = -60; minutes <= 60; minutes += 7) dayOf(Date.parse(time) + minutes * 60_000);
    expect(dayOf(Date.parse(time))).toBe(day);
  });

  it("knows a zone from a slip", () => {
    expect(["UTC", "Asia/Seoul", "Seoul", ""].map(isTimeZone)).toEqual([true, true, false, false]);
  });
});

it("tells 300,000 similar ids apart, and knows each again", () => {
  const seen = new SeenIds();
  const ids = Array.from({ length: 300_000 }, (_, index) => hashId(`msg_${index}`));
  expect(ids.filter((id) => seen.has(id) || !seen.add(id))).toEqual([]);
  expect(ids.filter((id) => !seen.has(id) || seen.add(id))).toEqual([]);
});

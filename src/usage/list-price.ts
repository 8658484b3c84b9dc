import { calcPrice, type ModelInfo, type ModelPrice, type PriceOptions } from "@pydantic/genai-prices";
import { QUARTER_HOUR_MS } from "./days";
import type { Price, PricedRequest } from "./totals";

// The package takes 20 µs to price a request, longer than we take to read one. So it is asked for a model's rates,
// once for each period in which they cannot change, and they are applied here. A test holds the two to the same sums.

const DAY_MS = 86_400_000;
const NO_TOKENS = {};

/** The rates of one model from one provider, at a time. */
type RatesAt = (atMs: number) => ModelPrice | undefined;

/** Gives the function from a request to its list price in dollars, or to `null` for a model that is not listed. */
export function listPrices(): Price {
  const known = new Map<string, RatesAt>();
  let last: { readonly request: PricedRequest; readonly ratesAt: RatesAt } | undefined;
  const ratesFor = (request: PricedRequest): RatesAt => {
    const { model, provider, serviceTier } = request;
    if (last?.request.model === model && last.request.provider === provider && last.request.serviceTier === serviceTier)
      return last.ratesAt;
    const key = JSON.stringify([model, provider, serviceTier]);
    last = { request, ratesAt: known.get(key) ?? findRates(request) };
    known.set(key, last.ratesAt);
    return last.ratesAt;
  };
  return (request) => {
    const rates = ratesFor(request)(request.atMs);
    return rates ? apply(rates, request) : null;
  };
}

function findRates({ model, provider, serviceTier }: PricedRequest): RatesAt {
  const context = serviceTier ? { priceContext: { service_tier: serviceTier } } : {};
  for (const [id, providerId] of model === null ? [] : namesOf(model, provider ?? undefined)) {
    const options: PriceOptions = providerId ? { ...context, providerId } : context;
    const listed = calcPrice(NO_TOKENS, id, options);
    if (!listed) continue;
    const periodMs = periodOf(listed.model, Boolean(serviceTier));
    const periods = new Map<number, ModelPrice | undefined>();
    return (atMs) => {
      const period = Math.floor(atMs / periodMs);
      if (!periods.has(period)) {
        periods.set(period, calcPrice(NO_TOKENS, id, { ...options, timestamp: new Date(atMs) })?.model_price);
      }
      return periods.get(period);
    };
  }
  return () => undefined;
}

/** The provider's own price comes first, then the maker's. Bedrock's ids name the maker before a dot, gateways' before a slash. */
function namesOf(model: string, provider: string | undefined): [id: string, provider: string | undefined][] {
  return [
    [model, provider],
    [model, model.includes("anthropic.") ? "aws" : undefined],
    [model.slice(model.lastIndexOf("/") + 1), undefined],
  ];
}

/** For how long a model's rates hold: some changed on a date, and some change with the time of day. */
function periodOf({ prices, price_variants: variants = [] }: ModelInfo, hasServiceTier: boolean): number {
  const conditional = [...(Array.isArray(prices) ? prices : []), ...(hasServiceTier ? variants : [])];
  if (conditional.some(({ constraint }) => constraint?.type === "time_of_date")) return QUARTER_HOUR_MS;
  return conditional.length > 0 ? DAY_MS : Number.POSITIVE_INFINITY;
}

function apply(rates: ModelPrice, request: PricedRequest): number {
  const { input, output, cacheRead, cacheWrite, count = 1 } = request;
  const forAnHour = Math.min(cacheWrite, request.cacheWriteHour ?? 0);
  // A total of several requests tells only their average size.
  const sent = (input + cacheRead + cacheWrite) / count;
  const writeRate = rates.cache_write_mtok ?? rates.input_mtok;
  const perMillion =
    input * rateFor(rates.input_mtok, sent) +
    output * rateFor(rates.output_mtok, sent) +
    cacheRead * rateFor(rates.cache_read_mtok ?? rates.input_mtok, sent) +
    (cacheWrite - forAnHour) * rateFor(writeRate, sent) +
    forAnHour * rateFor(rates.cache_write_1h_mtok ?? writeRate, sent);
  return perMillion / 1e6 + (count * rateFor(rates.requests_kcount, sent)) / 1e3;
}

/** A request that sends more than a tier's start pays that tier's rate for all of its tokens. */
function rateFor(rate: ModelPrice[string], sent: number): number {
  if (typeof rate !== "object") return rate ?? 0;
  let highest = { start: -1, price: rate.base };
  for (const tier of rate.tiers) if (sent > tier.start && tier.start > highest.start) highest = tier;
  return highest.price;
}

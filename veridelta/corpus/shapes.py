"""Shapes of the corpus chapter. Generated from the tables in spec/ by `nox -s generate`."""

from typing import Literal, NotRequired, TypeAlias, TypedDict

from veridelta.core.shapes import Count, Digest, Label, Text


class SplitInput(TypedDict):
    request: Text


CorpusVersion: TypeAlias = Literal["1.0.0"]
SplitAlgorithm: TypeAlias = Literal["SHA256_ASCENDING_SPLIT_V1"]
CorpusId: TypeAlias = str


class RequestedStratum(TypedDict):
    sourceId: CorpusId
    sourceIdentityDigest: Digest
    calibrationCount: Count
    caseIds: list[CorpusId]


class AllocationRequest(TypedDict):
    schemaVersion: NotRequired[CorpusVersion]
    algorithm: NotRequired[SplitAlgorithm]
    allocationId: CorpusId
    seedDigest: Digest
    strata: list[RequestedStratum]


ShareSecret: TypeAlias = str


class CommittedStratum(TypedDict):
    sourceId: CorpusId
    sourceIdentityDigest: Digest
    calibrationCount: Count


class Partitions(TypedDict):
    calibrationCount: Count
    sourceCaseIds: list[CorpusId]
    calibrationCaseIds: list[CorpusId]
    holdoutCaseIds: list[CorpusId]


class AllocatedStratum(TypedDict):
    sourceId: CorpusId
    sourceIdentityDigest: Digest
    calibrationCount: Count
    sourceCaseIds: list[CorpusId]
    calibrationCaseIds: list[CorpusId]
    holdoutCaseIds: list[CorpusId]


class Assignment(TypedDict):
    sourceId: CorpusId
    sourceIdentityDigest: Digest
    caseId: CorpusId
    scoreDigest: Digest
    partition: Literal["CALIBRATION", "HOLDOUT"]


class Allocation(TypedDict):
    calibrationCount: Count
    sourceCaseIds: list[CorpusId]
    calibrationCaseIds: list[CorpusId]
    holdoutCaseIds: list[CorpusId]
    schemaVersion: CorpusVersion
    allocationId: CorpusId
    algorithm: SplitAlgorithm
    seedDigest: Digest
    strata: list[AllocatedStratum]
    assignments: list[Assignment]
    allocationDigest: Digest


class CaseProvenance(TypedDict):
    sourceId: CorpusId
    sourceIdentityDigest: Digest
    caseId: CorpusId
    caseDigest: Digest
    provenanceDigest: Digest


class CommitmentBody(TypedDict):
    schemaVersion: CorpusVersion
    commitmentVersion: CorpusVersion
    commitmentId: CorpusId
    allocationId: CorpusId
    trustPolicyDigest: Digest
    caseSet: list[CaseProvenance]
    strata: list[CommittedStratum]


SignerRole: TypeAlias = Literal["AUTHOR", "REVIEWER"]


class SharePledge(TypedDict):
    keyId: Digest
    role: SignerRole
    shareCommitmentDigest: Digest


class CommitmentProjection(TypedDict):
    schemaVersion: CorpusVersion
    commitmentVersion: CorpusVersion
    commitmentId: CorpusId
    allocationId: CorpusId
    trustPolicyDigest: Digest
    caseSet: list[CaseProvenance]
    strata: list[CommittedStratum]
    signers: list[SharePledge]


Ed25519Signature: TypeAlias = str


class CommitmentSigner(TypedDict):
    keyId: Digest
    role: SignerRole
    shareCommitmentDigest: Digest
    signature: Ed25519Signature


class Commitment(TypedDict):
    schemaVersion: CorpusVersion
    commitmentVersion: CorpusVersion
    commitmentId: CorpusId
    allocationId: CorpusId
    trustPolicyDigest: Digest
    caseSet: list[CaseProvenance]
    strata: list[CommittedStratum]
    signers: list[CommitmentSigner]
    commitmentDigest: Digest


Pin: TypeAlias = Digest | None


class CommitmentSealInput(TypedDict):
    policy: Text
    policyPin: Pin
    authorSignature: Ed25519Signature
    reviewerSignature: Ed25519Signature
    projection: CommitmentProjection


class ShareOutput(TypedDict):
    shareCommitmentDigest: Digest


class RevealedShare(TypedDict):
    keyId: Digest
    secret: ShareSecret


class Reveal(TypedDict):
    schemaVersion: CorpusVersion
    revealVersion: CorpusVersion
    commitmentDigest: Digest
    shares: list[RevealedShare]
    revealDigest: Digest


class CommitmentInput(TypedDict):
    policy: Text
    policyPin: Pin
    commitment: Text
    commitmentPin: Pin


class OpenInput(TypedDict):
    policy: Text
    policyPin: Pin
    commitment: Text
    commitmentPin: Pin
    shares: list[RevealedShare]


class RevealInput(TypedDict):
    policy: Text
    policyPin: Pin
    commitment: Text
    commitmentPin: Pin
    reveal: Text


class AllocationReplayInput(TypedDict):
    policy: Text
    policyPin: Pin
    commitment: Text
    commitmentPin: Pin
    reveal: Text
    allocation: Text


class AllocationReplay(TypedDict):
    allocationDigest: Digest


H3Protocol: TypeAlias = Literal["TESTFORGE_H3_V1"]
StableAttempts: TypeAlias = int
TimeoutMs: TypeAlias = int
ArmName: TypeAlias = Literal["BASELINE", "PROFILE"]


class ExperimentAnchors(TypedDict):
    schemaVersion: CorpusVersion
    protocol: H3Protocol
    trustPolicyDigest: Digest
    commitmentDigest: Digest
    allocationDigest: Digest


class PlannedSubject(TypedDict):
    sourceId: CorpusId
    sourceIdentityDigest: Digest
    caseId: CorpusId
    caseDigest: Digest
    provenanceDigest: Digest
    buggyRevisionDigest: Digest
    fixedRevisionDigest: Digest
    reconstructionDigest: Digest
    requiredSuiteDigest: Digest
    qualificationReceiptDigest: Digest


class PlannedAdapter(TypedDict):
    adapterId: CorpusId
    adapterDigest: Digest


class UniverseCandidate(TypedDict):
    candidateId: CorpusId
    candidateDigest: Digest
    path: NotRequired[Label]
    appliesTo: NotRequired[CorpusId]


class CandidateReference(TypedDict):
    candidateId: CorpusId
    candidateDigest: Digest


class PlannedArm(TypedDict):
    candidates: list[CandidateReference]
    suiteDigest: Digest


class PlannedArms(TypedDict):
    baseline: PlannedArm
    profile: PlannedArm


SubjectState: TypeAlias = Literal["BUGGY", "FIXED", "REQUIRED_SUITE"]


class PlannedCommand(TypedDict):
    commandId: CorpusId
    arm: ArmName
    state: SubjectState
    adapterId: CorpusId
    executable: Label
    executableDigest: Digest
    arguments: list[str]
    timeoutMs: TimeoutMs
    maximumStdoutBytes: Count
    maximumStderrBytes: Count
    testSuiteDigest: Digest


AttemptNumber: TypeAlias = int


class ScheduledRun(TypedDict):
    runId: CorpusId
    caseId: CorpusId
    arm: ArmName
    attempt: AttemptNumber
    state: SubjectState
    commandId: CorpusId


class ArmBudget(TypedDict):
    executions: Count
    timeoutCeilingMs: Count


class PlannedBudget(TypedDict):
    unit: Literal["PLANNED_PROCESS_EXECUTION"]
    baseline: ArmBudget
    profile: ArmBudget


class ExperimentPlan(TypedDict):
    schemaVersion: CorpusVersion
    protocol: H3Protocol
    trustPolicyDigest: Digest
    commitmentDigest: Digest
    allocationDigest: Digest
    planId: CorpusId
    minimumStableAttempts: StableAttempts
    maximumDetectionDeficitCases: Count
    subjects: list[PlannedSubject]
    adapters: list[PlannedAdapter]
    candidates: list[UniverseCandidate]
    arms: PlannedArms
    commands: list[PlannedCommand]
    schedule: list[ScheduledRun]
    budget: PlannedBudget
    planDigest: Digest


class RunIdentity(TypedDict):
    runId: CorpusId
    caseId: CorpusId
    arm: ArmName
    attempt: AttemptNumber
    state: SubjectState


class PlanInput(TypedDict):
    plan: Text
    planPin: Pin


class PlanSummary(TypedDict):
    planDigest: Digest
    candidateSetDigest: Digest
    eachArm: ArmBudget


CorpusOutcome: TypeAlias = Literal[
    "PASS",
    "ASSERTION_FAILURE",
    "COLLECTION_FAILURE",
    "COMPILE_FAILURE",
    "PROCESS_CRASH",
    "TIMEOUT",
    "INFRA_ERROR",
    "NO_TEST_DISCOVERED",
]


class StructuredResult(TypedDict):
    outcome: CorpusOutcome
    attributed: bool
    schemaVersion: CorpusVersion
    protocol: Literal["TESTFORGE_H3_STRUCTURED_RESULT_V1"]


ExitCode: TypeAlias = int


class OutcomeInput(TypedDict):
    exitCode: ExitCode | None
    timedOut: bool
    result: Text


Detection: TypeAlias = Literal["DETECTED", "NOT_DETECTED", "INSUFFICIENT"]


class ReportedOutcome(TypedDict):
    outcome: CorpusOutcome
    attributed: bool


class AttemptOutcomes(TypedDict):
    BUGGY: ReportedOutcome
    FIXED: ReportedOutcome
    REQUIRED_SUITE: ReportedOutcome


class CaseTrials(TypedDict):
    caseId: CorpusId
    sourceId: CorpusId
    baseline: list[AttemptOutcomes]
    profile: list[AttemptOutcomes]


class TrialsInput(TypedDict):
    maximumDetectionDeficitCases: Count
    cases: list[CaseTrials]


class ArmDetections(TypedDict):
    attempts: list[Detection]
    detection: Detection


class CaseDetections(TypedDict):
    caseId: CorpusId
    sourceId: CorpusId
    baseline: ArmDetections
    profile: ArmDetections


class SourceTally(TypedDict):
    caseCount: Count
    insufficientCases: Count
    baselineDetected: Count
    profileDetected: Count
    baselineOnly: Count
    profileOnly: Count
    lowerPermille: Count
    upperPermille: Count
    nonInferior: bool
    sourceId: CorpusId


class H3Result(TypedDict):
    caseCount: Count
    insufficientCases: Count
    baselineDetected: Count
    profileDetected: Count
    baselineOnly: Count
    profileOnly: Count
    lowerPermille: Count
    upperPermille: Count
    nonInferior: bool
    status: Literal["SUPPORTED", "NOT_SUPPORTED", "INSUFFICIENT"]
    strata: list[SourceTally]


class H3Payload(TypedDict):
    cases: list[CaseDetections]
    result: H3Result


class DetectionTally(TypedDict):
    caseCount: Count
    insufficientCases: Count
    baselineDetected: Count
    profileDetected: Count
    baselineOnly: Count
    profileOnly: Count
    lowerPermille: Count
    upperPermille: Count
    nonInferior: bool


class RunReceipt(TypedDict):
    runId: CorpusId
    caseId: CorpusId
    arm: ArmName
    attempt: AttemptNumber
    state: SubjectState
    exitCode: ExitCode | None
    timedOut: bool
    schemaVersion: CorpusVersion
    planDigest: Digest
    runDigest: Digest
    commandDigest: Digest
    repositoryDigest: Digest
    testSuiteDigest: Digest
    appliedTimeoutMs: TimeoutMs
    stdoutDigest: Digest
    stderrDigest: Digest
    structuredResultDigest: Digest


class ReceiptReference(TypedDict):
    runId: CorpusId
    receiptDigest: Digest
    receiptContentDigest: Digest


class ExperimentArtifact(TypedDict):
    schemaVersion: CorpusVersion
    protocol: H3Protocol
    trustPolicyDigest: Digest
    commitmentDigest: Digest
    allocationDigest: Digest
    cases: list[CaseDetections]
    result: H3Result
    planDigest: Digest
    runs: list[ReceiptReference]
    candidateSetDigest: Digest
    evidenceSetDigest: Digest
    payloadDigest: Digest
    artifactDigest: Digest


class AssembleInput(TypedDict):
    plan: Text
    planPin: Pin
    runs: list[ReceiptReference]
    evidence: dict[str, Text]


class CorpusEntry(TypedDict):
    path: Label
    kind: Literal["FILE", "FOLDER", "LINK", "OTHER"]
    text: NotRequired[Text]


class ExperimentInput(TypedDict):
    policy: Text
    policyPin: Pin
    commitment: Text
    commitmentPin: Pin
    reveal: Text
    allocation: Text
    plan: Text
    planPin: Pin
    corpus: list[CorpusEntry]
    artifact: Text
    evidence: dict[str, Text]


class ReplayFault(TypedDict):
    code: Label
    pointer: NotRequired[str]
    evidence: NotRequired[Digest]


class ExperimentReplay(TypedDict):
    valid: bool
    rails: dict[str, bool | None]
    fault: ReplayFault | None
    result: H3Result | None


class LegacyLatency(TypedDict):
    equalTargetStrength: bool
    baselineWarmP95Us: Count
    profileWarmP95Us: Count


LegacyTotal: TypeAlias = int


class LegacyRobustness(TypedDict):
    baselineNeutralSurvived: Count
    baselineNeutralTotal: LegacyTotal
    profileNeutralSurvived: Count
    profileNeutralTotal: LegacyTotal


class LegacyRecall(TypedDict):
    equalBudget: bool
    baselineHeldOutFaultsDetected: Count
    baselineHeldOutFaultsTotal: LegacyTotal
    profileHeldOutFaultsDetected: Count
    profileHeldOutFaultsTotal: LegacyTotal


class LegacyReduction(TypedDict):
    reviewedReduction: bool
    baselineHistoricalFaultsDetected: Count
    baselineHistoricalFaultsTotal: LegacyTotal
    profileHistoricalFaultsDetected: Count
    profileHistoricalFaultsTotal: LegacyTotal
    baselineCostUs: Count
    profileCostUs: Count
    baselineMutantCount: Count
    profileMutantCount: Count


class CorpusCase(TypedDict):
    schemaVersion: CorpusVersion
    caseId: CorpusId
    sourceId: CorpusId
    sourceRevision: Digest
    h1: NotRequired[LegacyLatency]
    h2: NotRequired[LegacyRobustness]
    h3: NotRequired[LegacyRecall]
    h4: NotRequired[LegacyReduction]


class ProcessEnding(TypedDict):
    exitCode: ExitCode | None
    timedOut: bool


class AdmissionRun(TypedDict):
    outcome: CorpusOutcome
    attributed: bool
    exitCode: ExitCode | None
    timedOut: bool
    state: SubjectState
    attempt: AttemptNumber
    stdoutDigest: Digest
    stderrDigest: Digest


class AdmissionRecord(TypedDict):
    schemaVersion: CorpusVersion
    caseDigest: Digest
    buggyRevision: Label
    fixedRevision: Label
    environment: dict[str, str]
    executable: Label
    arguments: list[str]
    faultArguments: list[str]
    suiteArguments: list[str]
    inputDigests: dict[str, Digest]
    runs: list[AdmissionRun]


class AdmitInput(TypedDict):
    admission: Text


class Admission(TypedDict):
    status: Literal["ADMITTED", "REJECTED", "INCONCLUSIVE"]
    reasonCodes: list[Label]
    admissionDigest: Digest


class SidecarSource(TypedDict):
    sourceId: CorpusId
    sourceIdentityDigest: Digest
    sourceRevision: Digest


class SidecarExecution(TypedDict):
    status: Literal["EXECUTED"]
    protocolId: CorpusId
    evidenceDigests: list[Digest]
    receiptDigest: Digest


class SidecarBody(TypedDict):
    schemaVersion: CorpusVersion
    domain: Literal["TESTFORGE_AGENTIC_CORPUS_CASE_V1"]
    trustPolicyDigest: Digest
    caseId: CorpusId
    caseDigest: Digest
    source: SidecarSource
    execution: SidecarExecution


class SidecarProjection(TypedDict):
    schemaVersion: CorpusVersion
    domain: Literal["TESTFORGE_AGENTIC_CORPUS_CASE_V1"]
    trustPolicyDigest: Digest
    caseId: CorpusId
    caseDigest: Digest
    source: SidecarSource
    execution: SidecarExecution
    authorKeyId: Digest
    reviewerKeyId: Digest


class SidecarSigner(TypedDict):
    keyId: Digest
    signature: Ed25519Signature


class Sidecar(TypedDict):
    schemaVersion: CorpusVersion
    domain: Literal["TESTFORGE_AGENTIC_CORPUS_CASE_V1"]
    trustPolicyDigest: Digest
    caseId: CorpusId
    caseDigest: Digest
    source: SidecarSource
    execution: SidecarExecution
    author: SidecarSigner
    reviewer: SidecarSigner
    provenanceDigest: Digest


class SourceIdentity(TypedDict):
    sourceId: CorpusId
    sourceIdentityDigest: Digest


class TrustInput(TypedDict):
    policy: Text
    policyPin: Pin


class ProvenanceInput(TypedDict):
    policy: Text
    policyPin: Pin
    case: Text
    sidecar: Text
    admission: NotRequired[Text]


class SidecarSealInput(TypedDict):
    policy: Text
    policyPin: Pin
    authorSignature: Ed25519Signature
    reviewerSignature: Ed25519Signature
    projection: SidecarProjection


SplitName: TypeAlias = Literal["public", "private"]


class CorpusFault(TypedDict):
    split: SplitName | None
    name: str | None
    code: Label


class Readiness(TypedDict):
    status: Literal["READY", "NOT_READY", "INVALID_CORPUS"]
    failedGates: list[Label]
    h3Status: Literal["READY_H3", "NOT_READY", "INVALID_CORPUS"]
    failedH3Gates: list[Label]
    publicCases: Count
    holdoutCases: Count
    distinctSources: Count
    evaluable: dict[str, Count]
    faults: list[CorpusFault]


LegacyBasis: TypeAlias = Literal["LEGACY_CASE_METRICS"]


class EvaluateInput(TypedDict):
    case: Text


class HypothesisOutcome(TypedDict):
    outcome: Literal["SUPPORT", "OPPOSITION", "INSUFFICIENT"]
    reasonCodes: list[Label]


class SupportScore(TypedDict):
    numerator: Count
    denominator: Count


class CaseEvaluation(TypedDict):
    basis: LegacyBasis
    caseId: CorpusId
    hypotheses: dict[str, HypothesisOutcome]
    score: SupportScore


CorpusView: TypeAlias = Literal["STATUS", "PUBLIC", "HOLDOUT"]


class SurveyInput(TypedDict):
    policy: Text | None
    policyPin: Pin
    corpus: list[CorpusEntry]
    view: CorpusView


class PublicEvaluation(TypedDict):
    basis: LegacyBasis
    cases: list[CaseEvaluation]
    score: SupportScore


class OutcomeCounts(TypedDict):
    support: Count
    opposition: Count
    insufficient: Count


class HoldoutEvaluation(TypedDict):
    basis: LegacyBasis
    reasonCodes: list[Label]
    hypotheses: dict[str, OutcomeCounts] | None


class CorpusReport(TypedDict):
    readiness: NotRequired[Readiness]
    public: NotRequired[PublicEvaluation]
    holdout: NotRequired[HoldoutEvaluation]


Base64Url: TypeAlias = str


class PublicKey(TypedDict):
    algorithm: Literal["Ed25519"]
    format: Literal["SPKI_DER_BASE64URL"]
    data: Base64Url


class TrustedKey(TypedDict):
    keyId: Digest
    subjectId: CorpusId
    roles: list[SignerRole]
    publicKey: PublicKey


class TrustedSource(TypedDict):
    sourceId: CorpusId
    sourceIdentityDigest: Digest
    authorizedAuthorSubjectIds: list[CorpusId]
    authorizedReviewerSubjectIds: list[CorpusId]


class TrustPolicy(TypedDict):
    schemaVersion: CorpusVersion
    policyId: CorpusId
    keys: list[TrustedKey]
    sources: list[TrustedSource]
    policyDigest: Digest


class SignaturesInput(TypedDict):
    policy: Text
    policyPin: Pin
    authorSignature: Ed25519Signature
    reviewerSignature: Ed25519Signature

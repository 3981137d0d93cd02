Parameters:
  Namespace: {Type: String}
Resources:
  Cluster:
    Type: AWS::ECS::Cluster
  Balancer:
    Type: AWS::ElasticLoadBalancingV2::LoadBalancer
  Target:
    Type: AWS::ApplicationAutoScaling::ScalableTarget
    Properties: {ServiceNamespace: !Ref Namespace}
  Native:
    Type: AWS::IAM::ServiceLinkedRole
    Properties: {AWSServiceName: redshift.amazonaws.com}
  Warehouse:
    Type: AWS::Redshift::Cluster
  Key:
    Type: AWS::KMS::Key
    Properties:
      KeyPolicy:
        Statement:
          - Effect: Allow
            Principal:
              AWS: !Sub arn:aws:iam::${AWS::AccountId}:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling_web
